import { type ReactNode, useEffect, useState } from 'react';
import type { CellFiles, CellLink as Link } from '../../../core/running/types.ts';
import { counted } from '../../../core/text.ts';
import type { Result } from '../../../protocol/calls.ts';
import { CellLink, FileLink } from '../../../ui/card/index.ts';
import { Visible } from '../../../ui/code/index.ts';
import { logFault } from '../../attempt.ts';
import { call } from '../../connection.ts';
import { openerOf } from '../actions/read-files.ts';
import { COMMANDS } from '../commands/table.ts';
import { indexIn } from '../state/contents.ts';
import { useNotebook, useNotebookState } from '../state/notebook.ts';
import { selectCell } from '../state/selection.ts';

/** Long enough that a held arrow key, or typing, asks the server nothing. */
const SETTLE_MS = 120;
const FIRST_MS = 500;
const MOST_LINKS = 3;
const LONGEST_PATH = 28;

/** Under the cells: where the selected one is, what it depends on, what depends on it, and its files. */
export function LinksBar(): ReactNode {
  const notebook = useNotebook();
  const place = useNotebookState(
    ({ order, active }) => active && `Cell ${indexIn(order, active) + 1} of ${order.length}`,
  );
  const marksOnly = useNotebookState(({ info }) => info?.rerunDependents === false);
  const [links, setLinks] = useState<Result<'notebook.links'> | null>(null);

  useEffect(() => {
    let timer: number | undefined;
    const load = async (): Promise<void> => {
      const cell = notebook.activeCell;
      const found =
        cell?.type === 'code'
          ? await call('notebook.links', { path: notebook.path, cellId: cell.id }).catch(logFault)
          : null;
      if (notebook.state.active === (cell?.id ?? null)) setLinks(found ?? null);
    };
    const stop = notebook.store.subscribe((now, before) => {
      if ((['active', 'order', 'cells', 'statuses'] as const).every((key) => now[key] === before[key])) return;
      clearTimeout(timer);
      timer = window.setTimeout(load, SETTLE_MS);
    });
    // The first answer has the server parse every cell, which the first view must not wait behind.
    timer = window.setTimeout(load, FIRST_MS);
    return () => {
      stop();
      clearTimeout(timer);
    };
  }, [notebook]);

  return (
    <nav className="nb-links row small-print" aria-label="Linked cells">
      {links &&
        [links.dependsOn, links.dependents, links.files.read, links.files.written].some(({ length }) => length > 0) && (
          <>
            <code className="truncate">
              <Visible text={links.name} />
            </code>
            <Links label="Depends on" links={links.dependsOn} />
            <Links label="Used by" links={links.dependents} />
            <Files {...links.files} />
          </>
        )}
      {links?.whyNotStored && (
        <span className="truncate" title={links.whyNotStored}>
          Not stored: {links.whyNotStored}
        </span>
      )}
      <span className="nb-links-place">
        {marksOnly && 'Re-running is off · '}
        {place}
      </span>
    </nav>
  );
}

function Links({ label, links }: { readonly label: string; readonly links: readonly Link[] }): ReactNode {
  const notebook = useNotebook();
  if (links.length === 0) return null;
  return (
    <span className="nb-links-group truncate">
      {label}
      {links.slice(0, MOST_LINKS).map(({ cellId, name, via }) => (
        <CellLink
          key={cellId}
          name={name}
          title={`Through ${via.join(', ')}`}
          onClick={() => selectCell(notebook, cellId)}
        />
      ))}
      {links.length > MOST_LINKS && (
        <button type="button" className="link" onClick={() => COMMANDS.links.run(notebook)}>
          {links.length - MOST_LINKS} more
        </button>
      )}
    </span>
  );
}

/** The bar has room for one short path. Otherwise it counts them, and leads to the list. */
function Files({ read, written }: CellFiles): ReactNode {
  const notebook = useNotebook();
  const [file, ...others] = new Set([...read, ...written]);
  if (file === undefined) return null;
  const isShort = others.length === 0 && file.length <= LONGEST_PATH;
  return (
    <span className="nb-links-group nb-links-files">
      <span className="nb-spare">{written.length === 0 ? 'Read' : read.length === 0 ? 'Wrote' : 'Read and wrote'}</span>
      {isShort ? (
        <FileLink file={file} onOpen={openerOf(notebook.path, file)} />
      ) : (
        <button type="button" className="link" onClick={() => COMMANDS.links.run(notebook)}>
          {counted(others.length + 1, 'file')}
        </button>
      )}
    </span>
  );
}
