import { type ReactNode, useState } from 'react';
import { Button, Confirm, Dialog, Naming } from '../../ui/controls/index.ts';
import { call } from '../connection.ts';
import { MoveDialog } from './MoveDialog.tsx';
import { describePaths, moveToTrash, openEntry } from './operations.ts';
import { extensionOf, joinPath, nameOf, parentOf } from './paths.ts';
import { select, showFileDialog, useFiles, useView } from './store.ts';
import { TrashDialog } from './TrashDialog.tsx';
import { type ClashAnswer, useUploads } from './uploads.ts';

const close = (): void => showFileDialog(null);

export function FileDialogs(): ReactNode {
  const dialog = useFiles((state) => state.dialog);
  const clash = useUploads((state) => state.clash);
  if (clash) return <Clash key={clash.path} {...clash} />;
  switch (dialog?.kind) {
    case undefined:
      return null;
    case 'new': {
      const title = dialog.type === 'file' ? 'New text file' : 'New folder';
      const initial = dialog.type === 'file' ? 'untitled.txt' : '';
      return (
        <Naming
          title={title}
          verb="Create"
          initial={initial}
          act={(name) => create(name, dialog.type)}
          onClose={close}
        />
      );
    }
    case 'rename':
      return (
        <Naming
          title="Rename"
          verb="Rename"
          initial={nameOf(dialog.path)}
          act={(to) => rename(dialog.path, to)}
          onClose={close}
        />
      );
    case 'move':
      return <MoveDialog paths={dialog.paths} onClose={close} />;
    case 'trash':
      return <TrashDialog onClose={close} />;
    case 'delete':
      return (
        <Confirm
          title={`Move ${describePaths(dialog.paths)} to the trash?`}
          description="A running kernel is shut down. Files can be restored from the trash, but the kernel’s variables are lost."
          label="Move to the trash"
          danger
          act={() => moveToTrash(dialog.paths)}
          onClose={close}
        />
      );
  }
}

async function create(name: string, type: 'file' | 'directory'): Promise<void> {
  const { directory } = useView.getState();
  // An empty file is no notebook.
  const notebook = type === 'file' && extensionOf(name) === 'ipynb';
  const { path } = await (notebook
    ? call('files.create', { directory, name })
    : call('files.createEmpty', { path: joinPath(directory, name), type }));
  // First, or the dialog would take the keyboard back from the editor.
  close();
  select([path]);
  if (type === 'file') openEntry({ path, type: notebook ? 'notebook' : 'file' });
}

async function rename(path: string, name: string): Promise<void> {
  select([(await call('files.rename', { path, to: joinPath(parentOf(path), name) })).path]);
}

function Clash({ path, more, answer }: { path: string; more: boolean; answer(answer: ClashAnswer): void }): ReactNode {
  const [forAll, setForAll] = useState(false);
  const choose = (choice: ClashAnswer['choice']) => () => answer({ choice, forAll });
  const actions = (
    <>
      <Button onClick={choose('skip')}>Skip</Button>
      <Button onClick={choose('replace')}>Replace</Button>
      <Button autoFocus variant="primary" onClick={choose('keep-both')}>
        Keep both
      </Button>
    </>
  );
  const description = 'If you replace it, the one that is there now goes to the trash.';
  return (
    <Dialog title={`${path} already exists`} description={description} actions={actions} onClose={choose('skip')}>
      {more && (
        <label>
          <input type="checkbox" checked={forAll} onChange={({ target }) => setForAll(target.checked)} /> Do the same
          for the other files
        </label>
      )}
    </Dialog>
  );
}
