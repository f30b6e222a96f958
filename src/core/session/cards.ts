import type { Answer, Card } from '../approval/card.ts';
import type { Proposal } from '../approval/decide.ts';
import { RequestQueue, type Settlement, type Waiting } from '../approval/queue.ts';
import { wordAlways, wordSubject } from '../approval/wording.ts';
import { asSaysoError } from '../errors.ts';
import type { Listenable } from '../signal.ts';
import { newId } from '../text.ts';
import type { OpenNotebook, Workspace } from '../workspace.ts';
import { CellsJob, type Rivals } from './cells-job.ts';
import type { Job } from './job.ts';
import type { Presence } from './presence.ts';
import type { Session } from './session.ts';
import type { Sessions } from './sessions.ts';

export interface WaitingJob extends Waiting {
  readonly session: Session;
  readonly job: Job<unknown>;
  /** What the card shows. */
  proposal: Proposal;
}

export interface Answered {
  readonly proposalId: string;
  readonly settlement: Settlement;
  /** What the card showed when it was answered. */
  readonly proposal: Proposal;
}

const NO_PAGE = 'No Sayso page is open to show the request. Ask the person to open Sayso, then try again.';

/** Keeps the waiting cards true as things change around them, and denies those that can't be shown any more. */
export class Cards implements Rivals {
  readonly queue = new RequestQueue<WaitingJob>();
  readonly #presence: Presence;
  #refreshDue = false;

  constructor(workspace: Workspace, presence: Presence, sessions: Sessions) {
    this.#presence = presence;
    const refreshSoon = (): void => this.#refreshSoon();
    const denyIn = (path: string, reason: string): void =>
      this.queue.denyWhere(({ card }) => 'notebookPath' in card.subject && card.subject.notebookPath === path, reason);

    this.queue.changed.on(refreshSoon);
    workspace.opened.on(({ document, runner }) => {
      document.changed.on(refreshSoon);
      runner.statusChanged.on(refreshSoon);
    });
    workspace.removed.on(({ path, to }) => {
      const advice = to
        ? `was renamed or moved to ${to}. Ask again there`
        : 'was deleted, renamed or moved. List the folder';
      denyIn(path, `The notebook ${path} ${advice}.`);
    });
    presence.lastViewClosed.on((path) =>
      denyIn(path, `The person closed the last view of ${path}. Ask them whether to go on before you try again.`),
    );
    presence.lastPageClosed.on(() => this.queue.denyWhere(() => true, NO_PAGE));
    sessions.ended.on((ended) =>
      this.queue.denyWhere(({ session }) => session === ended, 'The person closed this session.'),
    );

    const modes = new WeakMap<Session, string>();
    sessions.changed.on((changed) => {
      const { mode } = changed.state;
      if (modes.get(changed) === mode) return;
      modes.set(changed, mode);
      refreshSoon();
      if (mode !== 'plan') return;
      const reason = 'The person switched this session to Plan. Read what you need, then call jupyter_propose_plan.';
      this.queue.denyWhere(({ session, card }) => session === changed && card.subject.kind !== 'plan', reason);
    });
  }

  get changed(): Listenable<void> {
    return this.queue.changed;
  }

  /** The oldest first. */
  get all(): readonly Card[] {
    return this.queue.waiting.map(({ card }) => card);
  }

  answer(cardId: string, version: number, answer: Answer): boolean {
    this.#refresh();
    return this.queue.answer(cardId, version, answer);
  }

  /** Shows a card, and waits for as long as it takes. `onAnswer` is called in the same instant as the answer. */
  ask(
    session: Session,
    job: Job<unknown>,
    signal: AbortSignal | undefined,
    onAnswer: (answered: Answered) => void,
  ): Promise<Answered> {
    return new Promise((resolve) => {
      const proposal = job.check();
      const withdraw = (): void => this.queue.settle(request, { kind: 'withdrawn' });
      const request: WaitingJob = {
        session,
        job,
        proposal,
        card: draw(newId(), 1, session, proposal),
        onSettled: (settlement) => {
          signal?.removeEventListener('abort', withdraw);
          const answered = { proposalId: request.card.id, settlement, proposal: request.proposal };
          session.countCards(-1);
          onAnswer(answered);
          resolve(answered);
        },
      };
      session.countCards(1);
      if (!this.#presence.hasPage) return request.onSettled({ kind: 'deny', reason: NO_PAGE, by: 'sayso' });
      signal?.addEventListener('abort', withdraw);
      this.queue.add(request);
    });
  }

  /** The request that asks to run this cell or, with `orEdit`, to edit it. */
  askingToRun(notebook: OpenNotebook, cellId: string, orEdit: boolean): WaitingJob | undefined {
    return this.#waitingIn(notebook).find(
      ({ job }) => job instanceof CellsJob && (job.intent.cellIds.includes(cellId) || (orEdit && job.edits(cellId))),
    );
  }

  holderOf(own: CellsJob, cellId: string): string | undefined {
    return this.#waitingIn(own.notebook).find(({ job }) => job !== own && job.targets?.includes(cellId))?.card.id;
  }

  before(own: CellsJob): readonly CellsJob[] {
    const jobs = this.#waitingIn(own.notebook).map(({ job }) => job);
    return jobs.filter((job) => job instanceof CellsJob).filter((job) => job.sequence < own.sequence);
  }

  #waitingIn(notebook: OpenNotebook): readonly WaitingJob[] {
    return this.queue.waiting.filter(({ job }) => job.notebook === notebook);
  }

  #refreshSoon(): void {
    if (this.#refreshDue || this.queue.waiting.length === 0) return;
    this.#refreshDue = true;
    // After every listener has heard of the change, the runner among them.
    queueMicrotask(() => this.#refreshDue && this.#refresh());
  }

  #refresh(): void {
    this.#refreshDue = false;
    const redrawn = this.queue.waiting.filter((request) => this.#redraw(request));
    if (redrawn.length > 0) this.queue.changed.emit();
  }

  #redraw(request: WaitingJob): boolean {
    const { card, session, job } = request;
    try {
      request.proposal = job.check();
    } catch (error) {
      // A card whose cell the person has edited keeps its version: a yes to it fails, and tells the agent why.
      const { code, details } = asSaysoError(error);
      const reason = `The cell ${details.cellId} was deleted while the request waited. Read the notebook again.`;
      if (code === 'CELL_NOT_FOUND') this.queue.settle(request, { kind: 'deny', reason, by: 'sayso' });
      if (code !== 'STALE_CELL' || card.outdated) return false;
      request.card = { ...card, outdated: true };
      return true;
    }
    if (substance(draw(card.id, card.version, session, request.proposal)) === substance(card)) return false;
    request.card = draw(card.id, card.version + 1, session, request.proposal);
    return true;
  }
}

function draw(id: string, version: number, session: Session, proposal: Proposal): Card {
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
  };
}

/** All that a yes depends on. How long a cell took is not part of it. */
function substance(card: Card): string {
  return JSON.stringify(card, (key, value) => (key === 'lastMs' ? undefined : value));
}
