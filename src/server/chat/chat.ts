import { AgentFailure, fromSayso } from '../../agents/agent.ts';
import { messageOf, SaysoError } from '../../core/errors.ts';
import type { WaitingRequest } from '../../core/session/cards.ts';
import type { Entry, Mention } from '../../core/session/entries.ts';
import type { Session } from '../../core/session/session.ts';
import type { ChatDetails } from '../../core/session/summary.ts';
import { byteLength, newId } from '../../core/text.ts';
import { AgentKeeper } from './agent-keeper.ts';
import { briefingFor, nameMention, visibleNotebook } from './briefing.ts';
import { Replies } from './replies.ts';
import { Silence } from './silence.ts';
import { Steps } from './steps.ts';
import type { Surroundings } from './surroundings.ts';

type Queued = ChatDetails['queued'][number];
type Message = Extract<Entry, { kind: 'person' }>;
type Notice = Omit<Extract<Entry, { kind: 'notice' }>, 'kind' | 'id'>;

/** How a turn that was ended from outside goes on. */
interface Ending {
  readonly notice?: Notice;
  readonly next?: 'queue' | 'retry';
}

const STOPPED: Ending = { notice: { tone: 'info', text: 'Stopped.' }, next: 'queue' };
const CLOSED: Ending = { notice: { tone: 'info', text: 'Stopped.', action: 'retry' } };
const CUT: Ending = { notice: { tone: 'error', text: 'Sayso stopped before this turn ended.', action: 'retry' } };
const RETRIED: Ending = { next: 'retry' };

/** An agent that has not ended its turn this long after Stop is ended itself. */
const STOP_LIMIT_MS = 5000;
/** It reaches the agent in a tool's result, which has a limit. */
const REVISION_LIMIT = 16 * 1024;
const TRYING_AGAIN = 'Your last try at this message was cut short. Check what is done already, and go on from there.';

/** The turns of one session with a chat agent, one at a time. */
export class Chat {
  readonly #session: Session;
  readonly #around: Surroundings;
  readonly #replies: Replies;
  readonly #silence: Silence;
  readonly #keeper: AgentKeeper;
  #turn: AbortController | undefined;
  #ending: Ending | undefined;
  #turnEnded: Promise<void> = Promise.resolve();
  #closing: Promise<void> | undefined;

  constructor(session: Session, around: Surroundings) {
    this.#session = session;
    this.#around = around;
    this.#replies = new Replies(session);
    this.#silence = new Silence(session);
    const steps = new Steps(session, around, () => this.#turn?.signal ?? AbortSignal.abort());
    this.#keeper = new AgentKeeper(session, around, steps, {
      say: (id, text) => this.#replies.say(id, text),
      warn: (text) => this.#replies.warn(text),
      showLife: () => this.#silence.break(),
      offerModels: (models, model) => this.#update({ models, model }),
    });
    if (this.details.inTurn) this.#conclude(CUT);
  }

  get details(): ChatDetails {
    return this.#session.state.chat as ChatDetails;
  }

  async send(message: Omit<Queued, 'id'>): Promise<void> {
    if (this.#waitingPlan() && (await this.#keepPlanning(message))) return;
    this.#update({ queued: [...this.details.queued, { ...message, id: newId() }] });
    if (this.#closing) void this.#closing.then(() => this.#sendNext());
    else this.#sendNext();
  }

  unqueue(messageId: string): void {
    this.#update({ queued: this.details.queued.filter(({ id }) => id !== messageId) });
  }

  /** From the next message on. */
  setModel(model: string | null): void {
    this.#update({ model });
  }

  /** A turn that is still going is given up only if it has fallen silent. */
  retry(): void {
    if (this.#silence.isTold) this.#interrupt(RETRIED);
    const { entries } = this.#session;
    const message = entries.findLast((entry) => entry.kind === 'person');
    if (!message || this.#turn) return;
    // Its offer is taken.
    const notice = entries.findLast((entry) => entry.kind === 'notice');
    if (notice?.action) this.#session.record({ ...notice, action: undefined });
    this.#begin(async () => message, [TRYING_AGAIN]);
  }

  /** Ends the turn, its cards and the session's runs. A queued message then goes. */
  stop(): void {
    this.#interrupt(STOPPED);
    this.#around.gate.stop(this.#session).catch(console.error);
  }

  /** Ends the turn and the agent's process. A later message takes the conversation up again. */
  close(cause: 'session' | 'sayso'): Promise<void> {
    this.#interrupt(cause === 'session' ? CLOSED : CUT);
    this.#closing ??= this.#windDown().finally(() => {
      this.#closing = undefined;
    });
    return this.#closing;
  }

  #waitingPlan(): WaitingRequest | undefined {
    const { waiting } = this.#around.gate.cards.queue;
    return waiting.find(({ asker, request }) => asker.session === this.#session && request.kind === 'plan');
  }

  /** The message answers the plan's card. False if something else has done so first. */
  async #keepPlanning({ text, mention }: Omit<Queued, 'id'>): Promise<boolean> {
    if (byteLength(text) > REVISION_LIMIT)
      throw new SaysoError('INVALID_ARGUMENT', 'An answer to a plan can have 16 KiB. Save the rest as a file.');
    const named = mention && (await nameMention(mention, this.#around));
    if (named) this.#session.notify('mention', (await this.#brief(named)).join('\n'));
    const plan = this.#waitingPlan();
    if (plan) this.#around.gate.cards.queue.settle(plan, { kind: 'deny', reason: text.trim(), by: 'person' });
    return plan !== undefined;
  }

  #interrupt(ending: Ending): void {
    const turn = this.#turn;
    if (!turn) return;
    this.#ending = ending;
    if (turn.signal.aborted) return;
    this.#keeper.current?.interrupt();
    turn.abort();
    this.#silence.unwatch();
    setTimeout(() => this.#turn === turn && this.#keeper.close(), STOP_LIMIT_MS).unref();
  }

  async #windDown(): Promise<void> {
    if (this.#turn) this.#around.gate.stop(this.#session).catch(console.error);
    await Promise.all([this.#keeper.close(), this.#turnEnded]);
    // The turn may have been starting one.
    await this.#keeper.close();
  }

  #sendNext(): void {
    const [next] = this.details.queued;
    if (!next || this.#turn || this.#closing || this.#session.state.closed) return;
    this.unqueue(next.id);
    this.#begin(async () => {
      const mention = next.mention && (await nameMention(next.mention, this.#around));
      const message: Message = { kind: 'person', id: next.id, text: next.text, mention };
      this.#session.record(message);
      return message;
    });
  }

  #begin(takeMessage: () => Promise<Message>, notes: readonly string[] = []): void {
    const turn = new AbortController();
    this.#turn = turn;
    this.#ending = undefined;
    this.#update({ inTurn: true });
    this.#session.beginTurn();
    this.#silence.watch();
    this.#turnEnded = this.#converse(takeMessage, notes, turn.signal).then(
      () => this.#end(turn, undefined),
      (error) => this.#end(turn, error instanceof AgentFailure ? error : new AgentFailure(messageOf(error))),
    );
  }

  async #converse(takeMessage: () => Promise<Message>, notes: readonly string[], signal: AbortSignal): Promise<void> {
    const { text, mention } = await takeMessage();
    const agent = await this.#keeper.wake();
    const briefing = signal.aborted ? [] : await this.#brief(mention);
    if (signal.aborted) return;
    const before = this.#countWork();
    await agent.prompt(`${fromSayso([...briefing, ...notes])}${text}`, this.details.model);
    this.#replies.endTurn();
    if (this.#countWork() === before) throw new AgentFailure(`${this.#session.state.agentName} gave an empty reply.`);
  }

  /** A message about a cell takes the agent to that cell's notebook. */
  async #brief(mention: Mention | undefined): Promise<string[]> {
    const notebook = mention && (await visibleNotebook(mention.notebookPath, this.#around));
    if (notebook) this.#session.update({ notebookPath: notebook.path });
    return briefingFor(this.#session, mention, this.#around);
  }

  #countWork(): number {
    return this.#session.entries.filter(({ kind }) => kind === 'agent' || kind === 'step').length;
  }

  #end(turn: AbortController, failure: AgentFailure | undefined): void {
    const session = this.#session;
    turn.abort();
    this.#silence.unwatch();
    this.#replies.endTurn();
    for (const entry of session.entries)
      if (entry.kind === 'step' && entry.status === 'working') session.updateStep(entry.id, { status: 'failed' });
    this.#turn = undefined;
    this.#keeper.rest();
    // After a failure the queue waits: its messages would fail the same way.
    const notice: Notice | undefined = failure && {
      tone: 'error',
      text: this.#withoutKey(failure.message),
      action: failure.action,
    };
    this.#conclude(this.#ending ?? (notice ? { notice } : { next: 'queue' }));
  }

  #conclude({ notice, next }: Ending): void {
    if (notice) this.#session.record({ kind: 'notice', id: newId(), ...notice });
    this.#update({ inTurn: false });
    this.#session.endTurn();
    if (next === 'queue') this.#sendNext();
    if (next === 'retry') this.retry();
  }

  /** A gateway's error may quote the request. */
  #withoutKey(text: string): string {
    const { apiKey } = this.#around.settings;
    return apiKey ? text.replaceAll(apiKey, '…') : text;
  }

  #update(fields: Partial<ChatDetails>): void {
    this.#session.update({ chat: { ...this.details, ...fields } });
  }
}
