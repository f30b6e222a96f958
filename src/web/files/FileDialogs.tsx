import { CornerLeftUp, Folder } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { parentOf } from '../../core/paths.ts';
import { spellInvisible } from '../../ui/code/invisible.ts';
import { Button, Confirm, Dialog, FieldDialog } from '../../ui/controls/index.ts';
import { call } from '../connection.ts';
import { useAnswer } from '../panels/use-answer.ts';
import { describePaths, moveTo, moveToTrash, openEntry } from './operations.ts';
import { extensionOf, joinPath, nameOf } from './paths.ts';
import { select, showFileDialog, useFiles, useView } from './store.ts';
import { TrashDialog } from './TrashDialog.tsx';
import { type ClashAnswer, useUploads } from './uploads.ts';

const close = (): void => showFileDialog(null);

export function FileDialogs(): ReactNode {
  const dialog = useFiles((state) => state.dialog);
  const clash = useUploads((state) => state.clash);
  return clash ? <Clash key={clash.path} {...clash} /> : dialog;
}

export const showTrash = (): void => showFileDialog(<TrashDialog onClose={close} />);

export function askToCreate(type: 'file' | 'directory'): void {
  const words =
    type === 'file' ? { title: 'New text file', initial: 'untitled.txt' } : { title: 'New folder', initial: '' };
  showFileDialog(
    <FieldDialog {...words} verb="Create" selects="name" act={(name) => create(name, type)} onClose={close} />,
  );
}

export function askToRenameFile(path: string): void {
  const act = async (name: string) =>
    select([(await call('files.rename', { path, to: joinPath(parentOf(path), name) })).path]);
  showFileDialog(
    <FieldDialog title="Rename" verb="Rename" initial={nameOf(path)} selects="name" act={act} onClose={close} />,
  );
}

export function askToTrash(paths: readonly string[]): void {
  showFileDialog(
    <Confirm
      title={`Move ${describePaths(paths)} to the trash?`}
      description="A running kernel is shut down. Files can be restored from the trash, but the kernel’s variables are lost."
      label="Move to the trash"
      danger
      act={() => moveToTrash(paths)}
      onClose={close}
    />,
  );
}

/** The directory can be typed, also one that doesn't exist yet, or reached by clicks. */
export function askToMove(paths: readonly string[]): void {
  const start = useView.getState().directory;
  const directoryIn = (typed: string): string => typed.replace(/\/+$/, '');
  showFileDialog(
    <FieldDialog
      title={`Move ${describePaths(paths)}`}
      label="To the folder"
      placeholder="The top folder"
      verb="Move"
      initial={start}
      accepts={(typed) => directoryIn(typed) !== start}
      act={(typed) => void moveTo(directoryIn(typed), paths)}
      below={(typed, go) => <Folders directory={directoryIn(typed)} except={paths} onGo={go} />}
      onClose={close}
    />,
  );
}

function Folders({
  directory,
  except,
  onGo,
}: {
  directory: string;
  except: readonly string[];
  onGo(to: string): void;
}): ReactNode {
  const { hidden } = useView();
  const { value } = useAnswer('files.list', {
    directory,
    filter: '',
    sort: 'name',
    reverse: false,
    hidden,
    limit: 300,
  });
  const inside = value?.entries.filter(({ type, path }) => type === 'directory' && !except.includes(path));
  return (
    <div className="folder-choices">
      {directory && (
        <button type="button" className="menu-item" onClick={() => onGo(parentOf(directory))}>
          <CornerLeftUp /> Up
        </button>
      )}
      {inside?.map(({ path, name }) => (
        <button key={path} type="button" className="menu-item" onClick={() => onGo(path)}>
          <Folder /> {spellInvisible(name)}
        </button>
      ))}
    </div>
  );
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
