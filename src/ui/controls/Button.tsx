import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Kbd } from './Kbd.tsx';
import { Tooltip } from './Tooltip.tsx';

interface ButtonProps extends ComponentProps<'button'> {
  /** `accent` is only for what needs the person. */
  readonly variant?: 'plain' | 'quiet' | 'primary' | 'accent' | 'danger';
  readonly small?: boolean;
  readonly icon?: LucideIcon;
  /** Shown after the label, and no part of the button's name. */
  readonly keys?: string;
}

export function Button({
  variant = 'plain',
  small,
  icon: Icon,
  keys,
  className = '',
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button type="button" className={`button button-${variant} ${small ? 'button-small' : ''} ${className}`} {...rest}>
      {Icon && <Icon />}
      {children}
      {keys && <Kbd keys={keys} decorative />}
    </button>
  );
}

interface IconButtonProps extends Omit<ButtonProps, 'children'> {
  readonly icon: LucideIcon;
  /** Its name and its tooltip. */
  readonly label: string;
  /** It has no tooltip. */
  readonly bare?: boolean;
}

export function IconButton({ label, keys, bare, className = '', ...rest }: IconButtonProps): ReactNode {
  const button = <Button variant="quiet" aria-label={label} className={`button-icon ${className}`} {...rest} />;
  if (bare) return button;
  return (
    <Tooltip text={label} keys={keys}>
      {button}
    </Tooltip>
  );
}
