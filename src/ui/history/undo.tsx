// What Undo this step and Restore share.

import { type ReactNode, type RefObject, useState } from 'react';
import type { UndoOutcome } from '../../core/session/entries.ts';
import type { TakeBack } from '../../core/session/restore.ts';
import { Visible } from '../code/index.ts';
import { Button } from '../controls/index.ts';

export type OnTakeBack = (wish: TakeBack) => Promise<unknown>;

interface TakingBack {
  readonly isBusy: boolean;
  /** It redoes what is undone. */
  start(rest: boolean): Promise<void>;
}

/** The keyboard goes to `home`, as the button may be about to go. */
export function useTakingBack(
  { id, redo }: TakeBack,
  onTakeBack: OnTakeBack,
  home: RefObject<HTMLElement | null>,
): TakingBack {
  const [isBusy, setBusy] = useState(false);
  const start = async (rest: boolean): Promise<void> => {
    home.current?.focus({ preventScroll: true });
    setBusy(true);
    await onTakeBack({ id, redo, rest }).finally(() => setBusy(false));
  };
  return { isBusy, start };
}

interface OutcomeProps {
  readonly outcome: UndoOutcome;
  readonly verb: 'Undo' | 'Restore' | 'Redo';
  readonly takingBack: TakingBack;
  readonly className: string;
}

/** What was not put back, and why nothing was. */
export function Outcome({ outcome, verb, takingBack, className }: OutcomeProps): ReactNode {
  const { notes = [], conflict, offersRest } = outcome;
  return (
    <>
      {notes.length > 0 && (
        <div className={`${className} small-print`} role="status">
          {notes.map((note) => (
            <p key={note}>
              <Visible text={note} />
            </p>
          ))}
        </div>
      )}
      {conflict && (
        <div className={`${className} undo-conflict small-print`}>
          <p role="alert">
            <Visible text={conflict} />
          </p>
          {offersRest && (
            <Button small disabled={takingBack.isBusy} onClick={() => takingBack.start(true)}>
              {verb} the rest
            </Button>
          )}
        </div>
      )}
    </>
  );
}
