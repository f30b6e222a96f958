import * as Radix from '@radix-ui/react-dialog';
import { X } from 'lucide-react';
import { type ReactNode, use, useState } from 'react';
import { OverlayHome } from './Anchor.tsx';
import { IconButton } from './Button.tsx';
import { markMore } from './more.ts';

interface DialogProps {
  readonly title: ReactNode;
  readonly description?: ReactNode;
  /** The buttons at the foot. One with `autoFocus` gets the keyboard. */
  readonly actions?: ReactNode;
  readonly wide?: boolean;
  /** Only the children show, as in the command palette. */
  readonly bare?: boolean;
  onClose(): void;
  readonly children?: ReactNode;
}

/** A menu's item goes with its menu, so the menu's button stands in for it. */
function findOpener(): Element | null {
  const buttonId = document.activeElement?.closest('[role=menu]')?.getAttribute('aria-labelledby');
  return (buttonId && document.getElementById(buttonId)) || document.activeElement;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, description, actions, wide, bare, onClose, children }: DialogProps): ReactNode {
  const [opener] = useState(findOpener);
  const handFocusBack = (): void => {
    if (document.activeElement === document.body && opener instanceof HTMLElement) opener.focus();
  };
  // With no buttons to go to, the keyboard starts on the body. A ↓ then scrolls, and changes no setting.
  const body = children && (
    <div className="dialog-body" ref={markMore} tabIndex={actions ? undefined : 0}>
      {children}
    </div>
  );
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal container={use(OverlayHome)}>
        <Radix.Overlay className="dialog-overlay" />
        <Radix.Content
          className="dialog stack"
          data-wide={wide}
          onInteractOutside={(event) => (event.target as Element).closest('.toast') && event.preventDefault()}
          onCloseAutoFocus={handFocusBack}
          {...(!description && { 'aria-describedby': undefined })}
        >
          <Radix.Title className={bare ? 'visually-hidden' : 'dialog-title'}>{title}</Radix.Title>
          {description && <Radix.Description className="dialog-description">{description}</Radix.Description>}
          {bare ? children : body}
          {actions && <div className="dialog-actions">{actions}</div>}
          {!actions && !bare && <IconButton bare icon={X} label="Close" className="dialog-close" onClick={onClose} />}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
