// Buttons and menu items that stand for a command, with its title and keys.

import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { ACCESS_LEVELS, ACCESS_NAMES, type Access } from '../../../core/notebook/access.ts';
import { IconButton, Menu, MenuCheck, MenuChoices, MenuItem } from '../../../ui/controls/index.ts';
import { HIDING_LIMIT } from '../actions/access.ts';
import { useNotebook } from '../state/notebook.ts';
import { refocus } from '../state/selection.ts';
import { useTabs } from '../state/tabs.ts';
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

export function CommandItems({ ids }: { readonly ids: readonly CommandId[] }): ReactNode {
  return ids.map((id) => <CommandItem key={id} id={id} />);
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

const ACCESS_EFFECTS: Record<Access, string> = {
  write: 'They can ask to change and run it',
  read: 'They see it, but can’t change or run it',
  none: `They don’t see its text or outputs. ${HIDING_LIMIT}`,
};
const ACCESS_CHOICES = ACCESS_LEVELS.map((id) => ({ id, name: ACCESS_NAMES[id], description: ACCESS_EFFECTS[id] }));

/** `level` is null where the selected cells differ. */
export function AccessChoices({ of, level }: { of: 'cell' | 'notebook'; level: Access | null }): ReactNode {
  const notebook = useNotebook();
  return <MenuChoices value={level} choices={ACCESS_CHOICES} onPick={(id) => COMMANDS[`${of}-${id}`].run(notebook)} />;
}

/** When it closes, the keyboard goes to the cells unless the command has put it somewhere. */
export function CommandMenu({ children, ...menu }: ComponentProps<typeof Menu>): ReactNode {
  const notebook = useNotebook();
  const handBack = (event: Event): void => {
    event.preventDefault();
    if (document.activeElement === document.body) refocus(useTabs.getState().front ?? notebook);
  };
  return (
    <Menu align="end" onCloseAutoFocus={handBack} {...menu}>
      <div className="nb-menu">{children}</div>
    </Menu>
  );
}
