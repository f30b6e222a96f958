// The lines between a cell's source and its output, which say why it is not up to date and what waits on it.

import { Ban, CornerDownRight, History, RotateCcw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CellStatus, Hold } from '../../../core/running/types.ts';
import { Visible } from '../../../ui/code/index.ts';
import { runCells } from '../actions/running.ts';
import { COMMANDS } from '../commands/table.ts';
import { useNotebook } from '../state/notebook.ts';
import { selectCell } from '../state/selection.ts';
import type { CellMark } from '../waiting/places.ts';

const WHY_HELD: Record<Hold, string> = {
  'person-edit': 'It has your unrun edit.',
  'agent-code': 'It has code that no one allowed to run.',
  costly: 'It appears costly, so it waits for you.',
  'by-hand': 'It runs only by hand.',
};

export function Marks({ marks }: { readonly marks: readonly CellMark[] }): ReactNode {
  const notebook = useNotebook();
  return marks.map(({ cardId, asked, text }) => (
    <p key={cardId + text} className="nb-note" data-tone={asked ? 'asks' : undefined}>
      {asked ? <span className="nb-dot" /> : <CornerDownRight />}
      <button type="button" title="Show the request" onClick={() => notebook.set({ scrollWish: { cardId } })}>
        <Visible text={text} />
      </button>
    </p>
  ));
}

export function StateNotes({ cellId, status }: { readonly cellId: string; readonly status: CellStatus }): ReactNode {
  const notebook = useNotebook();
  const { state, cause, hold, needsRestart } = status;
  const culprit = cause?.cellId ? <CellLink cellId={cause.cellId} name={cause.name} /> : <code>{cause?.name}</code>;
  return (
    <>
      {state === 'stale' && (
        <p className="nb-note">
          <History />
          <span>
            {cause ? (
              <>
                Stale: {culprit} {cause.cellId ? 'changed' : 'was deleted'}.
              </>
            ) : (
              'Stale.'
            )}{' '}
            {hold && WHY_HELD[hold]}{' '}
            <button type="button" className="link" onClick={() => runCells(notebook, [cellId])}>
              Run now
            </button>
          </span>
        </p>
      )}
      {state === 'blocked' && (
        <p className="nb-note" data-tone="error">
          <Ban />
          <span>Blocked: {cause ? culprit : 'a cell that it needs'} failed.</span>
        </p>
      )}
      {needsRestart && (
        <p className="nb-note">
          <RotateCcw />
          <span>
            {needsRestart}{' '}
            <button type="button" className="link" onClick={() => COMMANDS['restart-and-run'].run(notebook)}>
              Restart and run all
            </button>
          </span>
        </p>
      )}
    </>
  );
}

export function CellLink({ cellId, name, title }: { cellId: string; name: string; title?: string }): ReactNode {
  const notebook = useNotebook();
  return (
    <button type="button" className="link nb-cell-link" title={title} onClick={() => selectCell(notebook, cellId)}>
      <Visible text={name} />
    </button>
  );
}
