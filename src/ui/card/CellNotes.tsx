// The lines between a cell's source and its output, which say why it is not up to date and what waits on it.

import { Ban, CornerDownRight, EyeOff, History, Lock, RotateCcw } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import type { Access } from '../../core/notebook/access.ts';
import type { CellStatus, Hold } from '../../core/running/types.ts';
import { Visible } from '../code/index.ts';
import { describeHold } from './cell-wording.ts';
import type { CellMark } from './places.ts';

const WHY_HELD: Record<Exclude<Hold, 'costly'>, string> = {
  'person-edit': 'It has your unrun edit.',
  'agent-code': 'It has code that no one allowed to run.',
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
  /** What opens the file, if anything can. */
  openerOf(file: string): (() => void) | undefined;
  onRun(): void;
  onRestartAndRun(): void;
}

export function StatusNotes({ status, onShowCell, openerOf, onRun, onRestartAndRun }: StatusNotesProps): ReactNode {
  const { state, cause, hold, needsRestart, stopped } = status;
  const { cellId, name = '' } = cause ?? {};
  const culprit = cellId ? <CellLink name={name} onClick={() => onShowCell(cellId)} /> : <code>{name}</code>;
  const whyStale = ({ file, isItselfStale }: NonNullable<CellStatus['cause']>): ReactNode => {
    if (file !== undefined)
      return (
        <>
          <FileLink file={file} onOpen={openerOf(file)} /> changed
        </>
      );
    if (!cellId) return <>{culprit} was deleted</>;
    return isItselfStale ? <>{culprit} has to run first</> : <>{culprit} changed</>;
  };
  return (
    <>
      {state === 'stale' && (
        <p className="nb-note small-print">
          <History />
          <span>
            {cause ? <>Stale: {whyStale(cause)}.</> : 'Stale.'} {hold && <Visible text={whyHeld(hold, status)} />}{' '}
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

function whyHeld(hold: Hold, { effects = [], did = [], lastMs }: CellStatus): string {
  return hold === 'costly'
    ? `It ${describeHold(hold, { effects, did, lastMs })}, so it waits for you.`
    : WHY_HELD[hold];
}

export function FileLink({ file, onOpen }: { readonly file: string; onOpen?(): void }): ReactNode {
  if (onOpen) return <CellLink name={file} title={`Open ${file}`} onClick={onOpen} />;
  return (
    <code className="nb-cell-link">
      <Visible text={file} />
    </code>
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
