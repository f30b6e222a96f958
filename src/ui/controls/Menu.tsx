import type * as DropdownMenu from '@radix-ui/react-dropdown-menu';
import {
  type ComponentProps,
  cloneElement,
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  use,
  useId,
  useRef,
  useState,
} from 'react';
import { Anchor, OverlayHome, popups } from './Anchor.tsx';

interface MenuProps extends Pick<DropdownMenu.DropdownMenuContentProps, 'align' | 'side' | 'onCloseAutoFocus'> {
  /** A Button or an IconButton. */
  readonly trigger: ReactElement<ComponentProps<'button'>>;
  readonly open?: boolean;
  onOpenChange?(open: boolean): void;
  readonly children: ReactNode;
}

export function Menu({ trigger, open: wanted, onOpenChange, ...content }: MenuProps): ReactNode {
  const id = useId();
  const [element, setElement] = useState<HTMLElement | null>(null);
  const [opened, setOpened] = useState(false);
  // A menu that opens by other means than its button does so at a command, or at a right click.
  const [byKey, setByKey] = useState(true);
  const open = wanted ?? opened;
  const setOpen = (to: boolean): void => {
    setOpened(to);
    onOpenChange?.(to);
  };
  const button = cloneElement(trigger, {
    id,
    ref: setElement,
    'aria-haspopup': 'menu',
    'aria-expanded': open,
    onPointerEnter: popups.request,
    onPointerDown(event) {
      if (event.button !== 0 || event.ctrlKey || event.currentTarget.disabled) return;
      if (!open) event.preventDefault();
      setByKey(false);
      setOpen(!open);
    },
    onKeyDown(event) {
      if (!['Enter', ' ', 'ArrowDown'].includes(event.key)) return;
      event.preventDefault();
      setByKey(true);
      setOpen(true);
    },
  });
  return (
    <>
      {button}
      {open && element && <Popup button={element} byKey={byKey} onClose={() => setOpen(false)} {...content} />}
    </>
  );
}

interface PopupProps extends Omit<MenuProps, 'trigger' | 'open' | 'onOpenChange'> {
  readonly button: HTMLElement;
  readonly byKey: boolean;
  onClose(): void;
}

function Popup({ button, byKey, onClose, onCloseAutoFocus, align = 'start', ...content }: PopupProps): ReactNode {
  const Radix = (popups.useLoaded() ?? popups.request())?.DropdownMenu;
  const leftForElsewhere = useRef(false);
  if (!Radix) return null;
  const handBack = (event: Event): void => {
    onCloseAutoFocus?.(event);
    if (!event.defaultPrevented && !leftForElsewhere.current && document.activeElement === document.body)
      button.focus();
    event.preventDefault();
  };
  return (
    <Radix.Root open onOpenChange={onClose} modal={false}>
      <Radix.Trigger asChild>
        <Anchor over={button} />
      </Radix.Trigger>
      <Radix.Portal container={use(OverlayHome)}>
        <Radix.Content
          className="menu"
          aria-labelledby={button.id}
          align={align}
          sideOffset={4}
          collisionPadding={8}
          loop
          onKeyDownCapture={ignoreHeldKey}
          onFocus={({ target, currentTarget, relatedTarget }) => {
            // The library starts on the first item after a key, but it was not yet listening when that key came.
            const entered = target === currentTarget && !currentTarget.contains(relatedTarget);
            if (byKey && entered) currentTarget.querySelector<HTMLElement>(FIRST_ITEM)?.focus();
          }}
          onInteractOutside={(event) => {
            // A press on the button closes the menu by itself.
            if (button.contains(event.target as Node)) event.preventDefault();
            else leftForElsewhere.current = true;
          }}
          onCloseAutoFocus={handBack}
          {...content}
        />
      </Radix.Portal>
    </Radix.Root>
  );
}

const FIRST_ITEM = '.menu-item:not([data-disabled])';

/** The key that opened a menu must not go on to choose from it. */
function ignoreHeldKey(event: KeyboardEvent): void {
  if (!event.repeat || (event.key !== 'Enter' && event.key !== ' ')) return;
  event.preventDefault();
  event.stopPropagation();
}

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** The trigger for a menu that opens where the person right-clicked. */
export function triggerAt({ x, y }: Point, label: string): ReactElement<ComponentProps<'button'>> {
  return <button type="button" aria-label={label} style={{ position: 'fixed', left: x, top: y }} />;
}
