import type { Amendment } from '../approval/amendment.ts';
import type { Answer, Card } from '../approval/card.ts';
import { wordSubject } from '../approval/card.ts';
import type { Proposal } from '../approval/decide.ts';
import { RequestQueue, type Settlement, type Waiting } from '../approval/queue.ts';
import { wordAlways, wordLateAnswer } from '../approval/wording.ts';
import { Backlog } from '../backlog.ts';
import { asSaysoError, SaysoError } from '../errors.ts';
import type { JsonObject } from '../json.ts';
import type { Listenable } from '../signal.ts';
import { newId } from '../text.ts';
import type { OpenNotebook, Workspace } from '../workspace.ts';
import { amend } from './amend.ts';
import { DENIALS, denyWhatCannotBeShown, reasonToDeny } from './automatic-denials.ts';
import { asksToRun, type CellsRequest, mayRun } from './cell-requests.ts';
import type { OpenPages } from './open-pages.ts';
import { type Asker, handlerOf, notebookOf, type Request } from './requests.ts';
import type { Session } from './session.ts';
import type { Sessions } from './sessions.ts';

export interface WaitingRequest extends Waiting {
  readonly asker: Asker;
  /** With the person's amendments. */
  request: Request;
  /** What the card shows. */
  proposal: Proposal;
}

export type WaitingCells = WaitingRequest & { request: CellsRequest };

export interface Answered {
  readonly proposalId: string;
  readonly settlement: Settlement;
  /** The request, and what its card showed, when it was answered. */
  readonly request: Request;
  readonly proposal: Proposal;
}

/** Keeps the waiting cards true as things change around them. */
export class Cards {
  readonly queue = new RequestQueue<WaitingRequest>();
  readonly #pages: OpenPages;
  /** By notebook and cell, the one request that waits on it. */
  readonly #holders = new WeakMap<OpenNotebook, Map<string, WaitingCells>>();
  /** A card may lag for a moment when hundreds wait. A yes never does: `answer` redraws its card first. */
  readonly #toRedraw = new Backlog<WaitingRequest>((waiting) => this.#redraw(waiting));

  constructor(workspace: Workspace, pages: OpenPages, sessions: Sessions) {
    this.#pages = pages;
    denyWhatCannotBeShown(this.queue, workspace, pages, sessions);
    workspace.opened.on((notebook) => {
      notebook.document.changed.on(() => this.#toRedraw.add(this.#waitingIn(notebook)));
      notebook.runner.statusChanged.on(() => this.#redrawRuns(notebook));
    });

    const modes = new WeakMap<Session, string>();
    sessions.changed.on((session) => {
      const { mode } = session.state;
      if (modes.get(session) === mode) return;
      modes.set(session, mode);
      this.#toRedraw.add(this.queue.waiting.filter(({ asker }) => asker.session === session));
      if (mode !== 'plan') return;
      this.queue.denyWhere(
        ({ asker, request }) => asker.session === session && request.kind !== 'plan',
        DENIALS.inPlan,
      );
    });
  }

  /** The card with this id came, was redrawn, or went. */
  get changed(): Listenable<string> {
    return this.queue.changed;
  }

  /** The oldest first. */
  get all(): readonly Card[] {
    return this.queue.waiting.map(({ card }) => card);
  }

  /** False where the answer was not taken, for the reason that `explainRefusal` gives. `tried` goes with a denial. */
  answer(cardId: string, version: number, answer: Answer, tried?: JsonObject): boolean {
    const waiting = this.queue.find(cardId);
    if (waiting) this.#redraw(waiting);
    return this.queue.answer(cardId, version, answer, tried);
  }

  /**
   * Puts the person's text in one of a card's changes, or leaves the change out. Gives the version of the card that
   * shows this, or null if the card has gone. If it throws, the card stays as it was.
   */
  amend(cardId: string, index: number, amendment: Amendment): number | null {
    const waiting = this.queue.find(cardId);
    if (!waiting) return null;
    const { subject } = waiting.card;
    if (!isAboutCells(waiting) || subject.kind !== 'cells')
      throw new SaysoError('INVALID_ARGUMENT', 'Only changes to cells can be amended.');
    const request = amend(waiting.request, subject, index, amendment);
    try {
      handlerOf(request).check(request, waiting.asker);
    } catch (error) {
      // Its own words are for the agent.
      const { code, fact } = asSaysoError(error);
      const isOvertaken = code === 'STALE_CELL' || code === 'CELL_NOT_FOUND';
      throw new SaysoError(code, isOvertaken ? 'A cell has changed since this was asked, and it stands.' : fact);
    }
    waiting.request = request;
    this.#redraw(waiting);
    return waiting.card.version;
  }

  /** Whether a yes to it would be carried out, as things stand. */
  canTakeYes(waiting: WaitingRequest): boolean {
    this.#redraw(waiting);
    return this.queue.find(waiting.card.id) !== undefined && !waiting.card.outdated;
  }

  explainRefusal(cardId: string): string {
    if (this.queue.find(cardId)) return 'The request changed before your answer arrived. Look at it again.';
    return wordLateAnswer(this.queue.settled.find(({ card }) => card.id === cardId));
  }

  /** Shows a card, and waits for as long as it takes. `onAnswer` is called in the same instant as the answer. */
  ask(
    request: Request,
    asker: Asker,
    proposal: Proposal,
    signal: AbortSignal | undefined,
    onAnswer: (answered: Answered) => void,
  ): Promise<Answered> {
    const { session } = asker;
    return new Promise((resolve) => {
      const withdraw = (): void => this.queue.settle(waiting, { kind: 'withdrawn' });
      const waiting: WaitingRequest = {
        asker,
        request,
        proposal,
        card: draw(newId(), 1, asker, proposal),
        onSettled: (settlement) => {
          signal?.removeEventListener('abort', withdraw);
          if (isAboutCells(waiting)) this.#release(waiting);
          const answered = {
            proposalId: waiting.card.id,
            settlement,
            request: waiting.request,
            proposal: waiting.proposal,
          };
          session.countCards(-1);
          // First, so that the agent isn't left waiting where a rule can't be stored.
          resolve(answered);
          onAnswer(answered);
        },
      };
      session.countCards(1);
      if (!this.#pages.hasPage) return waiting.onSettled({ kind: 'deny', by: 'sayso', ...DENIALS.noPage });
      signal?.addEventListener('abort', withdraw);
      if (isAboutCells(waiting)) this.#hold(waiting);
      this.queue.add(waiting);
    });
  }

  waitingOn(notebook: OpenNotebook, cellId: string): WaitingCells | undefined {
    return this.#holders.get(notebook)?.get(cellId);
  }

  /** The request that asks to run this cell or, with `orEdit`, to edit it. One that the person has overtaken doesn't. */
  askingToRun(notebook: OpenNotebook, cellId: string, orEdit: boolean): WaitingCells | undefined {
    const waiting = this.waitingOn(notebook, cellId);
    return waiting && !waiting.card.outdated && asksToRun(waiting.request, cellId, orEdit) ? waiting : undefined;
  }

  #hold(waiting: WaitingCells): void {
    const { notebook, targets } = waiting.request;
    const holders = this.#holders.get(notebook) ?? new Map<string, WaitingCells>();
    this.#holders.set(notebook, holders);
    for (const cellId of targets) holders.set(cellId, waiting);
    // A run leaves out the dependents that another card waits on.
    this.#toRedraw.add(this.#waitingIn(notebook).filter(({ card }) => wouldRun(card, targets)));
  }

  #release({ request: { notebook, targets } }: WaitingCells): void {
    for (const cellId of targets) this.#holders.get(notebook)?.delete(cellId);
    this.#redrawRuns(notebook);
  }

  #waitingIn(notebook: OpenNotebook): readonly WaitingRequest[] {
    return this.queue.waiting.filter(({ request }) => notebookOf(request) === notebook);
  }

  #redrawRuns(notebook: OpenNotebook): void {
    this.#toRedraw.add(this.#waitingIn(notebook).filter(({ request }) => request.kind === 'cells' && mayRun(request)));
  }

  #redraw(waiting: WaitingRequest): void {
    const { card, asker, request } = waiting;
    if (!this.queue.find(card.id)) return;
    try {
      const proposal = handlerOf(request).check(request, asker);
      const onlyRuns = request.kind === 'cells' && request.edits.length === 0 && !request.amended;
      if (onlyRuns && !proposal.needs.includes('run')) {
        this.queue.deny(waiting, DENIALS.nothingToRun);
        return;
      }
      waiting.proposal = proposal;
    } catch (thrown) {
      const error = asSaysoError(thrown);
      const denial = reasonToDeny(request, error);
      if (denial) this.queue.deny(waiting, denial);
      // A card whose cell the person has edited keeps its version: a yes to it fails, and tells the agent why.
      else if (!card.outdated) this.queue.redraw(waiting, { ...card, outdated: true });
      return;
    }
    const redrawn = draw(card.id, card.version, asker, waiting.proposal);
    if (substance(redrawn) !== substance(card)) this.queue.redraw(waiting, { ...redrawn, version: card.version + 1 });
  }
}

export function isAboutCells(waiting: WaitingRequest): waiting is WaitingCells {
  return waiting.request.kind === 'cells';
}

function wouldRun({ subject }: Card, cellIds: readonly string[]): boolean {
  return subject.kind === 'cells' && (subject.plan?.cells.some(({ cellId }) => cellIds.includes(cellId)) ?? false);
}

function draw(id: string, version: number, { session, why }: Asker, proposal: Proposal): Card {
  const { agentName, mode } = session.state;
  const { title, acceptLabel } = wordSubject(proposal.subject);
  const always = wordAlways(proposal, mode);
  return {
    id,
    version,
    sessionId: session.id,
    agentName,
    question: `${title}?`,
    acceptLabel,
    always,
    subject: proposal.subject,
    why,
  };
}

/** All that a yes depends on. How long a cell took is not part of it. */
function substance(card: Card): string {
  return JSON.stringify(card, (key, value) => (key === 'lastMs' ? undefined : value));
}
