import { FolderOpen, NotebookText, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../../ui/controls/index.ts';
import { describeAge } from '../../../ui/duration.ts';
import { useConnection } from '../../connection.ts';
import { nameOf } from '../../files/paths.ts';
import { useAnswer } from '../../panels/use-answer.ts';
import { createNotebook } from '../actions/files.ts';
import { OPEN_KEYS, showOpenDialog } from '../commands/register.ts';
import type { Notebook } from '../state/notebook.ts';
import { closeTab, enterTab, watch } from '../state/tabs.ts';

const MOST_RECENT = 8;

/** With no tab open: the folder's latest notebooks. */
export function EmptyState(): ReactNode {
  const folder = useConnection(({ welcome }) => welcome?.folder.name);
  const { value, failure } = useAnswer('files.notebooks', {});
  if (!value)
    return (
      failure && (
        <p className="nb-empty" role="alert">
          {failure}
        </p>
      )
    );
  const { entries } = value;
  return (
    <div className="nb-empty">
      <h2>{entries.length > 0 ? `Notebooks in “${folder}”` : `No notebooks in “${folder}” yet`}</h2>
      <ul>
        {entries.slice(0, MOST_RECENT).map(({ path, modified }) => (
          <li key={path}>
            <button type="button" className="row pickable pale" onClick={() => enterTab(path)}>
              <NotebookText />
              <span className="truncate">{path}</span>
              <span className="faint">{describeAge(modified)}</span>
            </button>
          </li>
        ))}
      </ul>
      <div className="nb-empty-actions">
        <Button icon={Plus} onClick={() => createNotebook()}>
          Create a notebook
        </Button>
        {entries.length > MOST_RECENT && (
          <Button variant="quiet" icon={FolderOpen} keys={OPEN_KEYS} onClick={showOpenDialog}>
            Find another
          </Button>
        )}
      </div>
    </div>
  );
}

export function OpenFailure({ notebook, failure }: { notebook: Notebook; failure: string }): ReactNode {
  return (
    <div className="nb-empty">
      <h2>{nameOf(notebook.path)} can’t be opened</h2>
      <p role="alert">{failure}</p>
      <div className="nb-empty-actions">
        <Button onClick={() => watch(notebook.file)}>Try again</Button>
        <Button variant="quiet" onClick={() => closeTab(notebook)}>
          Close
        </Button>
      </div>
    </div>
  );
}
