// biome-ignore-all lint/a11y/useSemanticElements: a fieldset is for the fields of a form

import { ChevronRight, Crosshair, Redo2, Undo2 } from 'lucide-react';
import { type ReactNode, use, useRef } from 'react';
import type { ChangedCell, TurnChanges } from '../../core/session/entries.ts';
import { counted } from '../../core/text.ts';
import { Name } from '../card/Name.tsx';
import { languageOf } from '../card/SubjectView.tsx';
import { Diff } from '../code/index.ts';
import { Button, IconButton, Tooltip } from '../controls/index.ts';
import { TurnReport } from '../report/index.ts';
import { EntriesContext } from './HistoryList.tsx';
import { useOpened } from './opened.ts';
import { type OnTakeBack, Outcome, useTakingBack } from './undo.tsx';

const WHAT_RESTORE_DOES =
  'Puts back these cells, their outputs, their values and the files that they wrote, as they were before this turn. Nothing runs.';

/** An open turn's card stays under its steps, and a long one would push them out of view. */
const FIRST_ROWS = 5;
/** A warning on one of so many entries above the card is taken to be in view. */
const NEARBY_ENTRIES = 3;

interface ChangedCellsProps {
  readonly changes: TurnChanges;
  readonly onTakeBack: OnTakeBack;
  onShowCell(cell: Pick<ChangedCell, 'notebookPath' | 'cellId'>): void;
}

export function ChangedCells({ changes, onTakeBack, onShowCell }: ChangedCellsProps): ReactNode {
  const { id, cells, status, canRedo } = changes;
  const group = useRef<HTMLDivElement>(null);
  const redo = status === 'restored';
  const takingBack = useTakingBack({ id, redo }, onTakeBack, group);
  const press = { disabled: status === 'waits' || takingBack.isBusy, onClick: () => takingBack.start(false) };
  const [showsAll, toggleAll] = useOpened(id);
  const severalNotebooks = new Set(cells.map((cell) => cell.notebookPath)).size > 1;
  const kept = cells.filter((cell) => cell.kept).length;
  const entries = use(EntriesContext);
  const place = entries.findLastIndex((entry) => entry.id === id);
  const isLong = cells.length > FIRST_ROWS + 1;
  // A turn whose changes came to nothing.
  if (cells.length === 0) return null;
  return (
    <div ref={group} className="changed" role="group" aria-label="Changed cells" tabIndex={-1}>
      <div className="changed-head row">
        <h3>Changed {counted(cells.length, 'cell')}</h3>
        {redo ? (
          <span className="row">
            <span className="faint">{kept > 0 ? `Restored ${cells.length - kept}, kept ${kept}` : 'Restored'}</span>
            {canRedo && (
              <Button small icon={Redo2} {...press}>
                Redo
              </Button>
            )}
          </span>
        ) : (
          <Tooltip text={WHAT_RESTORE_DOES}>
            <Button small icon={Undo2} {...press}>
              Restore
            </Button>
          </Tooltip>
        )}
      </div>
      <TurnReport changes={changes} above={entries.slice(Math.max(0, place - NEARBY_ENTRIES), place)} />
      <ul>
        {(isLong && !showsAll ? cells.slice(0, FIRST_ROWS) : cells).map((cell) => {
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
        {isLong && (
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
      {status !== 'waits' && (
        <Outcome outcome={changes} verb={redo ? 'Redo' : 'Restore'} takingBack={takingBack} className="changed-note" />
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
