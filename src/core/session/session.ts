import type { Mode, NotebookNeed } from '../approval/modes.ts';
import { withoutRule } from '../approval/standing.ts';
import type { Run } from '../running/types.ts';
import { Signal } from '../signal.ts';
import { counted } from '../text.ts';
import type { OpenNotebook } from '../workspace.ts';
import { type Entry, isTakenBack, putEntry, type Step, type TurnChanges } from './entries.ts';
import { OutputShelf } from './shelf.ts';
import type { SessionState } from './state.ts';
import { runsUnasked, type SessionSummary } from './summary.ts';
import type { Turn } from './turn.ts';
import { Turns } from './turns.ts';

/** An outside agent's turn ends after this long with no call. */
const QUIET_MS = 30_000;
const NOTICE_LIMIT = 20;

export interface History {
  readonly entries: readonly Entry[];
  readonly turns: readonly Turn[];
}

/** One agent's conversation: its permissions, its history and its turns. */
export class Session {
  /** The state or the summary changed. */
  readonly changed = new Signal();
  readonly recorded = new Signal<Entry>();
  readonly turnChanged = new Signal<Turn>();
  /** A host that stores sessions gives it one that lasts. */
  shelf = new OutputShelf();
  /** See `NotebookReader.sent`. */
  readonly sentOutputs = new Map<string, string>();
  /** For `jupyter_wait`. `path` is the one that the agent knew. */
  lastRun: { readonly notebook: OpenNotebook['identity']; readonly path: string; readonly run: Run } | undefined;

  #state: SessionState;
  readonly #loadHistory: () => History;
  #history: { entries: Map<string, Entry>; turns: Turns } | undefined;
  readonly #upcoming = new Map<string, string>();
  readonly #runs = new Set<Run>();
  #inTurn = false;
  #calls = 0;
  #cards = 0;
  #answered = 0;
  #quietTimer: ReturnType<typeof setTimeout> | undefined;

  /** The history is loaded on first use, so that old sessions don't slow the start. */
  constructor(state: SessionState, loadHistory: () => History = () => ({ entries: [], turns: [] })) {
    this.#state = state;
    this.#loadHistory = loadHistory;
  }

  get id(): string {
    return this.#state.id;
  }

  get state(): SessionState {
    return this.#state;
  }

  get entries(): readonly Entry[] {
    return [...this.#loaded().entries.values()].filter((entry) => !isTakenBack(entry));
  }

  get turns(): Turns {
    return this.#loaded().turns;
  }

  get summary(): SessionSummary {
    const { resumeId, agentKey, seenPaths, notices, ...shown } = this.#state;
    const isWorking = this.#inTurn || this.#calls > 0;
    return {
      ...shown,
      activity: this.#cards > 0 ? 'waiting' : isWorking ? 'working' : 'idle',
      running: this.#runs.size > 0,
      answered: this.#answered,
      upcoming: [...this.#upcoming.values()],
    };
  }

  /** The runs that it started and that aren't over, in any notebook. The oldest first. */
  get runs(): readonly Run[] {
    return [...this.#runs];
  }

  get runsWithoutAsking(): boolean {
    return !this.#state.closed && runsUnasked(this.#state);
  }

  update(fields: Partial<Omit<SessionState, 'id'>>): void {
    this.#state = { ...this.#state, ...fields };
    this.changed.emit();
  }

  /** Picking a mode, also the current one, makes runs ask again. */
  setMode(mode: Mode): void {
    this.update({ mode, grants: this.#state.grants.filter((need) => need !== 'run') });
  }

  /** Propose mode is Manual, and Direct mode is Auto. */
  setProposeMode(on: boolean): void {
    this.update({ mode: on ? 'manual' : 'auto', grants: [] });
  }

  grant(needs: readonly NotebookNeed[]): void {
    this.update({ grants: [...new Set([...this.#state.grants, ...needs])] });
  }

  /** Takes away one of its `standingRules`. */
  removeRule(ruleId: string): void {
    this.update(withoutRule(this.#state, ruleId));
  }

  /** Adds the entry, or replaces the one with its id. */
  record(entry: Entry): void {
    const { entries } = this.#loaded();
    const isNew = !entries.has(entry.id);
    putEntry(entries, entry);
    this.recorded.emit(entry);
    if (!isNew) return;
    this.update({ updatedAt: Date.now(), unread: entry.kind !== 'person' });
  }

  hasEntry(id: string): boolean {
    return this.#loaded().entries.has(id);
  }

  stepOf(id: string): Step | undefined {
    const entry = this.#loaded().entries.get(id);
    return entry?.kind === 'step' ? entry : undefined;
  }

  updateStep(id: string, fields: Partial<Omit<Step, 'kind' | 'id'>>): void {
    const step = this.stepOf(id);
    if (step) this.record({ ...step, ...fields });
  }

  beginTurn(): void {
    this.#inTurn = true;
    this.changed.emit();
  }

  endTurn(): void {
    clearTimeout(this.#quietTimer);
    this.#inTurn = false;
    this.#upcoming.clear();
    this.#history?.turns.end();
    this.countCards(0);
  }

  /** Marks the session as working until the call ends. An outside agent's turn is a burst of these. */
  async during<T>(call: () => Promise<T>): Promise<T> {
    clearTimeout(this.#quietTimer);
    this.#calls++;
    this.changed.emit();
    try {
      return await call();
    } finally {
      if (--this.#calls === 0 && !this.#state.chat) this.#quietTimer = setTimeout(() => this.endTurn(), QUIET_MS);
      this.countCards(0);
    }
  }

  /** Keeps the run in `runs` until it is over. */
  own(run: Run): Run {
    const forget = (): void => {
      this.#runs.delete(run);
      this.changed.emit();
    };
    this.#runs.add(run);
    run.done.then(forget, forget);
    this.changed.emit();
    return run;
  }

  /** A call that the agent will make later in this message will ask this. */
  announce(callId: string, question: string): void {
    if (this.hasEntry(callId)) return;
    this.#upcoming.set(callId, question);
    this.changed.emit();
  }

  /** Takes the call off the list of upcoming questions, and says whether it was on it. */
  takeAnnounced(callId: string): boolean {
    return this.#upcoming.delete(callId);
  }

  /** Tells the session that a card of its own has come (1) or gone (-1). */
  countCards(change: 1 | 0 | -1): void {
    this.#cards += change;
    if (change < 0) this.#answered++;
    if (this.#cards === 0 && this.#upcoming.size === 0) this.#answered = 0;
    this.changed.emit();
  }

  notify(key: string, notice: string): void {
    this.update({ notices: { ...this.#state.notices, [key]: notice } });
  }

  /** The agent hears each thing once. */
  takeNotices(isWanted = (_key: string) => true): string[] {
    const taken = this.notices(isWanted);
    const rest = Object.entries(this.#state.notices).filter(([key]) => !isWanted(key));
    if (taken.length > 0) this.update({ notices: Object.fromEntries(rest) });
    return taken;
  }

  /** What has happened that the agent hasn't heard of. */
  notices(isWanted = (_key: string) => true): string[] {
    const notices = Object.entries(this.#state.notices).flatMap(([key, notice]) => (isWanted(key) ? notice : []));
    const older = notices.length - NOTICE_LIMIT;
    if (older <= 0) return notices;
    return [
      `The person made ${counted(older, 'earlier change')} too. Read the notebook again.`,
      ...notices.slice(older),
    ];
  }

  /** A turn from before a restart keeps the report that it had. */
  #showTurn(card: TurnChanges): void {
    const earlier = this.#loaded().entries.get(card.id);
    this.record({ report: earlier?.kind === 'changes' ? earlier.report : undefined, ...card });
  }

  #loaded(): { entries: Map<string, Entry>; turns: Turns } {
    if (this.#history) return this.#history;
    const stored = this.#loadHistory();
    const turns = new Turns(stored.turns, {
      showsOpenTurn: !this.#state.chat,
      shelf: this.shelf,
      show: (entry) => this.#showTurn(entry),
      showUndo: (stepId, undo) => this.updateStep(stepId, { undo }),
      store: (turn) => this.turnChanged.emit(turn),
    });
    this.#history = { entries: new Map(stored.entries.map((entry) => [entry.id, entry])), turns };
    // A turn that was cut short by a kill still gets its card.
    turns.end();
    return this.#history;
  }
}
