import { type Card, nameCells, wouldRunCode } from '../../core/approval/card.ts';
import { plain } from '../../core/approval/phrase.ts';
import { SaysoError } from '../../core/errors.ts';
import type { JsonObject } from '../../core/json.ts';
import type { Run } from '../../core/running/types.ts';
import { type Cards, isAboutCells, type WaitingCells, type WaitingRequest } from '../../core/session/cards.ts';
import { asTry } from '../../core/session/cell-requests.ts';
import type { Asker } from '../../core/session/requests.ts';
import type { Session } from '../../core/session/session.ts';
import type { Sessions } from '../../core/session/sessions.ts';
import { cellsUnlikeTry, reportForAgent } from '../../core/trying/afterwards.ts';
import type { Try } from '../../core/trying/try.ts';
import { logFault } from '../../system/errors.ts';
import type { FolderWorkspace } from '../workspace/index.ts';
import type { ShownTries } from './shown-tries.ts';

/** Tries of cards. Each ends with its card. */
export class CardTries {
  readonly #tries: ShownTries;
  readonly #cards: Cards;
  readonly #workspace: FolderWorkspace;
  /** So that one which the person has cancelled doesn't start again by itself. */
  readonly #tried = new WeakSet<WaitingRequest>();
  /** The calls whose cards have had their answer, and whose changes may be yet to land. */
  readonly #landing = new Set<Asker>();
  /** By card. */
  readonly #askers = new Map<string, Asker>();
  /** The sessions whose front card is about to be looked at. */
  readonly #due = new Set<Session>();

  constructor(tries: ShownTries, cards: Cards, sessions: Sessions, workspace: FolderWorkspace) {
    this.#tries = tries;
    this.#cards = cards;
    this.#workspace = workspace;
    cards.changed.on((cardId) => this.#follow(cardId));
    sessions.changed.on((session) => this.#tryFront(session));
  }

  /** A card that has gone meanwhile is no error. */
  start(cardId: string, added?: readonly string[]): void {
    const waiting = this.#cards.queue.find(cardId);
    if (!waiting) return;
    if (!this.#cards.canTakeYes(waiting) || !isTriable(waiting))
      throw new SaysoError('INVALID_ARGUMENT', 'There is nothing to try: a yes to this card would run no code.');
    const notebook = this.#workspace.findOpen(waiting.request.notebook.path);
    if (!notebook) return;
    this.#tried.add(waiting);
    const code = codeOn(waiting.card);
    const request = { ...asTry(waiting.request, waiting.asker), added };
    this.#tries.start(notebook, { cardId }, request, () => codeOn(waiting.card) !== code);
  }

  /** For a denial. Nothing unless that try is the card's, and is over. */
  reportToSend(cardId: string, tryId: string): JsonObject | undefined {
    const shown = this.#tries.at({ cardId });
    if (shown?.id !== tryId || !shown.attempt.isOver) return undefined;
    const { notebook, attempt, isEdited } = shown;
    const subject = this.#cards.queue.find(cardId)?.card.subject;
    return {
      ...reportForAgent(notebook, attempt),
      editedByPerson: (subject?.kind === 'cells' && subject.offered !== undefined) || undefined,
      outdated: isEdited() || attempt.isOvertaken || undefined,
    };
  }

  #follow(cardId: string): void {
    const [waiting, shown] = [this.#cards.queue.find(cardId), this.#tries.at({ cardId })];
    if (waiting) {
      this.#askers.set(cardId, waiting.asker);
      if (shown && !shown.attempt.isOver && !isTriable(waiting)) this.#tries.drop(shown.id);
      else if (shown) this.#tries.noteEdit(shown);
      this.#tryFront(waiting.asker.session);
      return;
    }
    const asker = this.#askers.get(cardId);
    this.#askers.delete(cardId);
    const foreseen = shown && !shown.isEdited() ? shown.attempt : undefined;
    if (shown) this.#tries.drop(shown.id);
    if (asker) this.#afterAnswer(asker, foreseen).catch((error) => logFault('compare a run with its try', error));
  }

  async #afterAnswer(asker: Asker, foreseen: Try | undefined): Promise<void> {
    const { session, callId } = asker;
    if (!foreseen && !session.state.triesCards) return;
    this.#landing.add(asker);
    const run = await runOf(asker);
    this.#landing.delete(asker);
    this.#tryFront(session);
    if (!run || !foreseen) return;
    await Promise.allSettled([run.done]);
    const unlike = cellsUnlikeTry(foreseen.ran, run.ran);
    if (unlike.length === 0) return;
    const names = plain(nameCells(foreseen.report.filter(({ cellId }) => unlike.includes(cellId))));
    const notes = [session.stepOf(callId)?.note, `The result differs from the try, in ${names}.`];
    session.updateStep(callId, { note: notes.filter(Boolean).join('\n') });
  }

  /** The cards behind it wait for their turn, since a yes to this one would overtake their tries. */
  #tryFront(session: Session): void {
    if (!session.state.triesCards || this.#due.has(session)) return;
    this.#due.add(session);
    // Not amid the change that brought this on.
    setImmediate(() => {
      this.#due.delete(session);
      const front = this.#cards.queue.waiting.find(({ asker }) => asker.session === session);
      if (!front || this.#tried.has(front) || !isTriable(front) || !session.state.triesCards) return;
      if ([...this.#landing].some((asker) => asker.session === session)) return;
      try {
        this.start(front.card.id);
      } catch (error) {
        // The card says why there is no try.
        if (!(error instanceof SaysoError)) throw error;
      }
    });
  }
}

function isTriable(waiting: WaitingRequest): waiting is WaitingCells {
  return isAboutCells(waiting) && wouldRunCode(waiting.card);
}

function codeOn({ subject }: Card): string {
  return JSON.stringify(
    subject.kind === 'cells' && subject.changes.map((each) => [each.kind, each.cellId, each.after]),
  );
}

/** The run that an answered call starts, if it starts one. */
function runOf({ session, callId }: Asker): Promise<Run | undefined> {
  return new Promise((resolve) => {
    const look = (): void => {
      const step = session.stepOf(callId);
      if (step?.status === 'working' && step.subject?.kind === 'cells') return;
      stop();
      resolve(step?.status === 'running' ? session.lastRun?.run : undefined);
    };
    const stop = session.recorded.on(look);
    look();
  });
}
