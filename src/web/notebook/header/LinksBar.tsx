import { type ReactNode, useEffect, useState } from 'react';
import type { CellLink as Link } from '../../../core/running/types.ts';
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
const MOST_FILES = 1;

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
            <Files label="Read" files={links.files.read} />
            <Files label="Wrote" files={links.files.written} />
          </>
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
      <More count={links.length - MOST_LINKS} />
    </span>
  );
}

function Files({ label, files }: { readonly label: string; readonly files: readonly string[] }): ReactNode {
  const { path } = useNotebook();
  if (files.length === 0) return null;
  return (
    <span className="nb-links-group truncate">
      {label}
      {files.slice(0, MOST_FILES).map((file) => (
        <FileLink key={file} file={file} onOpen={openerOf(path, file)} />
      ))}
      <More count={files.length - MOST_FILES} />
    </span>
  );
}

function More({ count }: { readonly count: number }): ReactNode {
  const notebook = useNotebook();
  if (count <= 0) return null;
  return (
    <button type="button" className="link" onClick={() => COMMANDS.links.run(notebook)}>
      {count} more
    </button>
  );
}
