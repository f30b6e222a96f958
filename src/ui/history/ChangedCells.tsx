// biome-ignore-all lint/a11y/useSemanticElements: a fieldset is for the fields of a form

import { ChevronRight, Crosshair, Undo2 } from 'lucide-react';
import { type ReactNode, use, useRef, useState } from 'react';
import type { ChangedCell, TurnChanges } from '../../core/session/entries.ts';
import { counted } from '../../core/text.ts';
import { Name } from '../card/Name.tsx';
import { languageOf } from '../card/SubjectView.tsx';
import { Diff, Visible } from '../code/index.ts';
import { Button, IconButton, Tooltip } from '../controls/index.ts';
import { TurnReport } from '../report/index.ts';
import { EntriesContext } from './HistoryList.tsx';
import { useOpened } from './opened.ts';

const WHAT_RESTORE_DOES =
  'Puts these cells and their outputs back as they were before this turn. Nothing runs, and what they did stays done.';

const FIRST_ROWS = 12;

interface ChangedCellsProps {
  readonly changes: TurnChanges;
  /** With `rest`, the cells that are not in conflict. */
  onRestore(rest: boolean): Promise<unknown>;
  onShowCell(cell: Pick<ChangedCell, 'notebookPath' | 'cellId'>): void;
}

export function ChangedCells({ changes, onRestore, onShowCell }: ChangedCellsProps): ReactNode {
  const { id, cells, status, conflict, offersRest } = changes;
  const group = useRef<HTMLDivElement>(null);
  const [restoring, setRestoring] = useState(false);
  const [showsAll, toggleAll] = useOpened(id);
  const severalNotebooks = new Set(cells.map((cell) => cell.notebookPath)).size > 1;
  const kept = cells.filter((cell) => cell.kept).length;
  const restore = async (rest: boolean): Promise<void> => {
    // The button is about to go, and the keyboard would be left nowhere.
    group.current?.focus({ preventScroll: true });
    setRestoring(true);
    await onRestore(rest);
    setRestoring(false);
  };
  // A turn whose changes came to nothing.
  if (cells.length === 0) return null;
  return (
    <div ref={group} className="changed" role="group" aria-label="Changed cells" tabIndex={-1}>
      <div className="changed-head row">
        <h3>Changed {counted(cells.length, 'cell')}</h3>
        {status === 'restored' ? (
          <span className="faint">{kept > 0 ? `Restored ${cells.length - kept}, kept ${kept}` : 'Restored'}</span>
        ) : (
          <Tooltip text={WHAT_RESTORE_DOES}>
            <Button small icon={Undo2} disabled={status === 'waits' || restoring} onClick={() => restore(false)}>
              Restore
            </Button>
          </Tooltip>
        )}
      </div>
      <TurnReport changes={changes} />
      <ul>
        {(showsAll ? cells : cells.slice(0, FIRST_ROWS)).map((cell) => {
          const key = [id, cell.notebookPath, cell.cellId, cell.change].join('/');
          return (
            <Row
              key={key}
              id={key}
              cell={cell}
              showNotebook={severalNotebooks}
              restored={status === 'restored' && !cell.kept}
              onShowCell={onShowCell}
            />
          );
        })}
        {cells.length > FIRST_ROWS && (
          <li>
            <div className="changed-row">
              <button type="button" className="step-line faint row" aria-expanded={showsAll} onClick={toggleAll}>
                <ChevronRight className="chevron" />
                {showsAll ? 'Show fewer' : `And ${cells.length - FIRST_ROWS} more`}
              </button>
            </div>
          </li>
        )}
      </ul>
      {status === 'waits' && (
        <p className="changed-note small-print">A later turn changed the same cells. Restore that one first.</p>
      )}
      {status === 'ready' && conflict && (
        <div className="changed-note changed-conflict small-print">
          <p role="alert">
            <Visible text={conflict} />
          </p>
          {offersRest && (
            <Button small disabled={restoring} onClick={() => restore(true)}>
              Restore the rest
            </Button>
          )}
        </div>
      )}
    </div>
  );
}

interface RowProps extends Pick<ChangedCellsProps, 'onShowCell'> {
  readonly id: string;
  readonly cell: ChangedCell;
  readonly showNotebook: boolean;
  readonly restored: boolean;
}

function Row({ id, cell, showNotebook, restored, onShowCell }: RowProps): ReactNode {
  const { notebookPath, cellId, name, change, kept } = cell;
  const what = `${change}${showNotebook ? ` in ${notebookPath}` : ''}${kept ? ', not restored' : ''}`;
  const [open, toggle] = useOpened(id);
  const exists = change !== (restored ? 'added' : 'deleted');
  return (
    <li>
      <div className="changed-row">
        <button type="button" className="step-line row" aria-expanded={open} onClick={toggle}>
          <ChevronRight className="chevron" />
          <span className="truncate">
            <Name name={name} />
          </span>{' '}
          <span className="step-answer small-print" title={notebookPath}>
            <span className="truncate">{what}</span>
          </span>
        </button>
        {exists && (
          <IconButton
            small
            icon={Crosshair}
            label="Find it in the notebook"
            onClick={() => onShowCell({ notebookPath, cellId })}
          />
        )}
      </div>
      {open && <CellDiff cell={cell} />}
    </li>
  );
}

/** The steps that changed the cell say what it is written in. */
function CellDiff({ cell: { cellId, before, after } }: { readonly cell: ChangedCell }): ReactNode {
  const languages = use(EntriesContext).flatMap((entry) => {
    if (entry.kind !== 'step' || entry.subject?.kind !== 'cells') return [];
    const { changes, language } = entry.subject;
    return changes.filter((change) => change.cellId === cellId).map(({ cellType }) => languageOf(cellType, language));
  });
  return <Diff before={before} after={after} language={languages.at(-1)} />;
}
