// Buttons and menu items that stand for a command, with its title and keys.

import type { LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { IconButton, Menu, MenuCheck, MenuItem } from '../../../ui/controls/index.ts';
import { useNotebook } from '../state/notebook.ts';
import { refocus } from '../state/selection.ts';
import { COMMANDS, type CommandId } from './table.ts';

interface CommandProps {
  readonly id: CommandId;
  /** In place of the command's title. */
  readonly label?: string;
  readonly disabled?: boolean;
}

export function CommandButton({ id, label, ...rest }: CommandProps & { icon: LucideIcon; small?: boolean }): ReactNode {
  const notebook = useNotebook();
  const { title, keys, run } = COMMANDS[id];
  return (
    <IconButton label={label ?? title.replace('…', '')} keys={keys?.[0]} onClick={() => run(notebook)} {...rest} />
  );
}

export function CommandItem({ id, label, ...rest }: CommandProps & { danger?: boolean }): ReactNode {
  const notebook = useNotebook();
  const { title, keys, run } = COMMANDS[id];
  return (
    <MenuItem keys={keys?.[0]} onSelect={() => run(notebook)} {...rest}>
      {label ?? title}
    </MenuItem>
  );
}

export function CommandCheck({ id, ...rest }: { id: CommandId; checked: boolean; description?: string }): ReactNode {
  const notebook = useNotebook();
  const { title, keys, run } = COMMANDS[id];
  return (
    <MenuCheck keys={keys?.[0]} onChange={() => run(notebook)} {...rest}>
      {title}
    </MenuCheck>
  );
}

/** When it closes, the keyboard goes to the cells unless the command has put it somewhere. */
export function CommandMenu({ trigger, children }: { trigger: ReactElement; children: ReactNode }): ReactNode {
  const notebook = useNotebook();
  const handBack = (event: Event): void => {
    event.preventDefault();
    if (document.activeElement === document.body) refocus(notebook);
  };
  return (
    <Menu trigger={trigger} align="end" onCloseAutoFocus={handBack}>
      <div className="nb-menu">{children}</div>
    </Menu>
  );
}
