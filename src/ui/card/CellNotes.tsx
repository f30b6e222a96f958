// The lines between a cell's source and its output, which say why it is not up to date and what waits on it.

import { Ban, CornerDownRight, EyeOff, History, Lock, RotateCcw } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import type { Access } from '../../core/notebook/access.ts';
import type { CellStatus, Hold } from '../../core/running/types.ts';
import { Visible } from '../code/index.ts';
import type { CellMark } from './places.ts';

const WHY_HELD: Record<Hold, string> = {
  'person-edit': 'It has your unrun edit.',
  'agent-code': 'It has code that no one allowed to run.',
  costly: 'It appears costly, so it waits for you.',
  'by-hand': 'It runs only by hand.',
};

interface MarkNotesProps {
  readonly marks: readonly CellMark[];
  onShowCard(cardId: string): void;
}

export function MarkNotes({ marks, onShowCard }: MarkNotesProps): ReactNode {
  return marks.map(({ cardId, asked, text }) => (
    <p key={cardId + text} className="nb-note small-print" data-tone={asked ? 'asks' : undefined}>
      {asked ? <span className="dot" /> : <CornerDownRight />}
      <button type="button" title="Show the request" onClick={() => onShowCard(cardId)}>
        <Visible text={text} />
      </button>
    </p>
  ));
}

interface StatusNotesProps {
  readonly status: CellStatus;
  onShowCell(cellId: string): void;
  onRun(): void;
  onRestartAndRun(): void;
}

export function StatusNotes({ status, onShowCell, onRun, onRestartAndRun }: StatusNotesProps): ReactNode {
  const { state, cause, hold, needsRestart, stopped } = status;
  const { cellId, name = '' } = cause ?? {};
  const culprit = cellId ? <CellLink name={name} onClick={() => onShowCell(cellId)} /> : <code>{name}</code>;
  return (
    <>
      {state === 'stale' && (
        <p className="nb-note small-print">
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
            <button type="button" className="link" onClick={onRun}>
              Run now
            </button>
          </span>
        </p>
      )}
      {state === 'blocked' && (
        <p className="nb-note small-print" data-tone={stopped ? undefined : 'error'}>
          <Ban />
          <span>
            Blocked: {cause ? culprit : 'a cell that it needs'}{' '}
            {stopped ? 'was stopped before it finished' : 'failed when it last ran'}.
          </span>
        </p>
      )}
      {needsRestart && (
        <p className="nb-note small-print">
          <RotateCcw />
          <span>
            {needsRestart}{' '}
            <button type="button" className="link" onClick={onRestartAndRun}>
              Restart and run all
            </button>
          </span>
        </p>
      )}
    </>
  );
}

export function CellLink({ name, ...button }: { readonly name: string } & ComponentProps<'button'>): ReactNode {
  return (
    <button type="button" className="link nb-cell-link" {...button}>
      <Visible text={name} />
    </button>
  );
}

export function AccessIcon({ level }: { readonly level: Access | undefined }): ReactNode {
  return (level === 'read' && <Lock />) || (level === 'none' && <EyeOff />);
}
