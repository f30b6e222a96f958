import { AgentFailure, fromSayso } from '../../agents/agent.ts';
import { messageOf } from '../../core/errors.ts';
import type { Entry } from '../../core/session/entries.ts';
import type { Session } from '../../core/session/session.ts';
import type { ChatDetails } from '../../core/session/summary.ts';
import { newId } from '../../core/text.ts';
import { AgentKeeper } from './agent-keeper.ts';
import { briefingFor, nameMention } from './briefing.ts';
import { Replies } from './replies.ts';
import { Steps } from './steps.ts';
import type { Surroundings } from './surroundings.ts';

type Queued = ChatDetails['queued'][number];
type Message = Extract<Entry, { kind: 'person' }>;

/** An agent that has not ended its turn this long after Stop is ended itself. */
const STOP_LIMIT_MS = 5000;
const TRYING_AGAIN = 'Your last try at this message was cut short. Check what is done already, and go on from there.';

/** The turns of one session with a chat agent, one at a time. */
export class Chat {
  readonly #session: Session;
  readonly #around: Surroundings;
  readonly #replies: Replies;
  readonly #keeper: AgentKeeper;
  #turn: AbortController | undefined;
  #turnEnded: Promise<void> = Promise.resolve();
  #closing: Promise<void> | undefined;

  constructor(session: Session, around: Surroundings) {
    this.#session = session;
    this.#around = around;
    this.#replies = new Replies(session);
    const steps = new Steps(session, around, () => this.#turn?.signal ?? AbortSignal.abort());
    this.#keeper = new AgentKeeper(session, around, steps, {
      say: (id, text) => this.#replies.say(id, text),
      warn: (text) => this.#replies.warn(text),
      offerModels: (models, model) => this.#update({ models, model }),
    });
  }

  get details(): ChatDetails {
    return this.#session.state.chat as ChatDetails;
  }

  send(message: Omit<Queued, 'id'>): void {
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

  retry(): void {
    const message = this.#session.entries.findLast((entry) => entry.kind === 'person');
    if (message && !this.#turn) this.#begin(async () => message, [TRYING_AGAIN]);
  }

  /** Ends the turn, its cards and the session's runs. A queued message then goes. */
  stop(): void {
    this.#around.gate.stop(this.#session).catch(console.error);
    const turn = this.#turn;
    if (!turn || turn.signal.aborted) return;
    this.#keeper.current?.interrupt();
    turn.abort();
    setTimeout(() => this.#turn === turn && this.#keeper.close(), STOP_LIMIT_MS).unref();
  }

  /** Ends the turn and the agent's process. A later message takes the conversation up again. */
  close(): Promise<void> {
    this.#closing ??= this.#windDown().finally(() => {
      this.#closing = undefined;
    });
    return this.#closing;
  }

  async #windDown(): Promise<void> {
    this.stop();
    await Promise.all([this.#keeper.close(), this.#turnEnded]);
    // The turn may have been starting one.
    await this.#keeper.close();
  }

  #sendNext(): void {
    const [next] = this.details.queued;
    if (!next || this.#turn || this.#closing || this.#session.state.closed) return;
    this.#begin(async () => {
      const mention = next.mention && (await nameMention(next.mention, this.#around));
      const message: Message = { kind: 'person', id: next.id, text: next.text, mention };
      this.#session.record(message);
      return message;
    });
    this.unqueue(next.id);
  }

  #begin(takeMessage: () => Promise<Message>, notes: readonly string[] = []): void {
    const turn = new AbortController();
    this.#turn = turn;
    this.#session.beginTurn();
    this.#turnEnded = this.#converse(takeMessage, notes, turn.signal).then(
      () => this.#end(turn, undefined),
      (error) => this.#end(turn, error instanceof AgentFailure ? error : new AgentFailure(messageOf(error))),
    );
  }

  async #converse(takeMessage: () => Promise<Message>, notes: readonly string[], signal: AbortSignal): Promise<void> {
    const { text, mention } = await takeMessage();
    const agent = await this.#keeper.wake();
    const briefing = signal.aborted ? [] : await briefingFor(this.#session, mention, this.#around);
    if (!signal.aborted) await agent.prompt(`${fromSayso([...briefing, ...notes])}${text}`, this.details.model);
  }

  #end(turn: AbortController, failure: AgentFailure | undefined): void {
    const session = this.#session;
    const wasStopped = turn.signal.aborted;
    turn.abort();
    // Calls that came over HTTP don't have the turn's signal.
    this.#around.gate.withdrawCards(session);
    this.#replies.endTurn();
    for (const entry of session.entries)
      if (entry.kind === 'step' && entry.status === 'working') session.updateStep(entry.id, { status: 'failed' });
    if (wasStopped) session.record({ kind: 'notice', id: newId(), tone: 'info', text: 'Stopped.' });
    else if (failure) {
      const text = this.#withoutKey(failure.message);
      session.record({ kind: 'notice', id: newId(), tone: 'error', text, action: failure.action });
    }
    this.#turn = undefined;
    session.endTurn();
    this.#keeper.rest();
    // After a failure the queue waits: its messages would fail the same way.
    if (wasStopped || !failure) this.#sendNext();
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
