import { Ellipsis, FilePlus, FolderPlus, NotebookText, Plus, Trash2, Upload } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import type { WorkspaceEntry } from '../../core/workspace.ts';
import type { Point } from '../../ui/controls/index.ts';
import {
  IconButton,
  Menu,
  MenuCheck,
  MenuChoices,
  MenuItem,
  MenuSeparator,
  triggerAt,
} from '../../ui/controls/index.ts';
import { createNotebook } from '../notebook/actions/files.ts';
import { applies, FILE_COMMANDS, runOn } from './commands.ts';
import { askToCreate, showTrash } from './FileDialogs.tsx';
import { select, useView } from './store.ts';
import { chooseAndUpload } from './uploads.ts';

const SORTS = [
  { id: 'name', name: 'By name' },
  { id: 'modified', name: 'By last change' },
  { id: 'size', name: 'By size' },
] as const;

/** A command that has put the keyboard somewhere keeps it there. */
function keepFocus(event: Event): void {
  if (document.activeElement !== document.body) event.preventDefault();
}

function NewItems(): ReactNode {
  const { directory } = useView();
  return (
    <>
      <MenuItem icon={NotebookText} onSelect={() => createNotebook(directory).then((path) => path && select([path]))}>
        New notebook
      </MenuItem>
      <MenuItem icon={FilePlus} onSelect={() => askToCreate('file')}>
        New text file…
      </MenuItem>
      <MenuItem icon={FolderPlus} onSelect={() => askToCreate('directory')}>
        New folder…
      </MenuItem>
      <MenuItem icon={Upload} onSelect={() => chooseAndUpload(directory)}>
        Upload files…
      </MenuItem>
    </>
  );
}

export function NewMenu(): ReactNode {
  return (
    <Menu align="end" trigger={<IconButton small icon={Plus} label="New" />} onCloseAutoFocus={keepFocus}>
      <NewItems />
    </Menu>
  );
}

export function ViewMenu(): ReactNode {
  const { sort, reverse, hidden } = useView();
  return (
    <Menu align="end" trigger={<IconButton small icon={Ellipsis} label="Files menu" />} onCloseAutoFocus={keepFocus}>
      <MenuChoices value={sort} choices={SORTS} onPick={(sort) => useView.setState({ sort, reverse: false })} />
      <MenuSeparator />
      <MenuCheck checked={reverse} onChange={(reverse) => useView.setState({ reverse })}>
        Reverse the order
      </MenuCheck>
      <MenuCheck checked={hidden} onChange={(hidden) => useView.setState({ hidden })}>
        Show hidden files
      </MenuCheck>
      <MenuSeparator />
      <MenuItem icon={Trash2} onSelect={showTrash}>
        Trash…
      </MenuItem>
    </Menu>
  );
}

interface ContextMenuProps {
  readonly at: Point;
  readonly entries: readonly WorkspaceEntry[];
  onClose(): void;
}

export function ContextMenu({ at, entries, onClose }: ContextMenuProps): ReactNode {
  const groups = FILE_COMMANDS.map((group) => group.filter((command) => applies(command, entries))).filter(
    (group) => group.length > 0,
  );
  return (
    <Menu
      open
      trigger={triggerAt(at, 'File actions')}
      onOpenChange={onClose}
      onCloseAutoFocus={(event) => event.preventDefault()}
    >
      {entries.length === 0 && <NewItems />}
      {groups.map((group, index) => (
        <Fragment key={group[0]?.title}>
          {(index > 0 || entries.length === 0) && <MenuSeparator />}
          {group.map((command) => (
            <MenuItem
              key={command.title}
              keys={command.keys?.[0]}
              danger={command.danger}
              onSelect={() => runOn(command, entries)}
            >
              {command.title}
            </MenuItem>
          ))}
        </Fragment>
      ))}
    </Menu>
  );
}
