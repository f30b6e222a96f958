import type * as DropdownMenu from '@radix-ui/react-dropdown-menu';
import { Check, ChevronRight, type LucideIcon } from 'lucide-react';
import { type ReactNode, use } from 'react';
import { OverlayHome, popups } from './Anchor.tsx';
import { Kbd } from './Kbd.tsx';

/** Items are only drawn in an open menu, which has waited for these. */
const menuParts = (): typeof DropdownMenu => popups.request()?.DropdownMenu as typeof DropdownMenu;

interface LineProps {
  readonly description?: ReactNode;
  readonly keys?: string;
  readonly children: ReactNode;
}

function Line({ description, keys, children }: LineProps): ReactNode {
  return (
    <>
      <span className="menu-text">
        <span>{children}</span> {description && <span className="small-print">{description}</span>}
      </span>
      {keys && <Kbd keys={keys} decorative />}
    </>
  );
}

function Tick(): ReactNode {
  const Radix = menuParts();
  return (
    <span className="menu-tick">
      <Radix.ItemIndicator asChild>
        <Check />
      </Radix.ItemIndicator>
    </span>
  );
}

interface MenuItemProps extends LineProps {
  readonly icon?: LucideIcon;
  readonly danger?: boolean;
  readonly disabled?: boolean;
  onSelect(): void;
}

export function MenuItem({ icon: Icon, danger, disabled, onSelect, ...line }: MenuItemProps): ReactNode {
  const Radix = menuParts();
  return (
    <Radix.Item className="menu-item" data-danger={danger} disabled={disabled} onSelect={() => onSelect()}>
      {Icon && <Icon />}
      <Line {...line} />
    </Radix.Item>
  );
}

interface MenuCheckProps extends LineProps {
  readonly checked: boolean;
  onChange(checked: boolean): void;
}

export function MenuCheck({ checked, onChange, ...line }: MenuCheckProps): ReactNode {
  const Radix = menuParts();
  return (
    <Radix.CheckboxItem className="menu-item" checked={checked} onCheckedChange={onChange}>
      <Tick />
      <Line {...line} />
    </Radix.CheckboxItem>
  );
}

interface MenuChoicesProps<Id> {
  readonly value: Id | null;
  readonly choices: readonly { readonly id: Id; readonly name: string; readonly description?: string }[];
  /** Also called for the choice that is current. */
  onPick(id: Id): void;
}

export function MenuChoices<Id extends string>({ value, choices, onPick }: MenuChoicesProps<Id>): ReactNode {
  const Radix = menuParts();
  return (
    <Radix.RadioGroup value={value ?? undefined}>
      {choices.map(({ id, name, description }) => (
        <Radix.RadioItem key={id} className="menu-item" value={id} onSelect={() => onPick(id)}>
          <Tick />
          <Line description={description}>{name}</Line>
        </Radix.RadioItem>
      ))}
    </Radix.RadioGroup>
  );
}

export function Submenu({ label, children }: { readonly label: string; readonly children: ReactNode }): ReactNode {
  const Radix = menuParts();
  return (
    <Radix.Sub>
      <Radix.SubTrigger className="menu-item">
        <Line>{label}</Line>
        <ChevronRight />
      </Radix.SubTrigger>
      <Radix.Portal container={use(OverlayHome)}>
        <Radix.SubContent className="menu submenu" sideOffset={4} collisionPadding={8} loop>
          {children}
        </Radix.SubContent>
      </Radix.Portal>
    </Radix.Sub>
  );
}

export function MenuLabel({ children }: { readonly children: ReactNode }): ReactNode {
  const Radix = menuParts();
  return <Radix.Label className="menu-label small-print">{children}</Radix.Label>;
}

export function MenuSeparator(): ReactNode {
  const Radix = menuParts();
  return <Radix.Separator className="menu-separator" />;
}
