import type { Session } from '../../core/session/session.ts';
import { newId } from '../../core/text.ts';

const PATIENCE_MS = 30_000;

/**
 * Says so, and offers Retry, when an agent gives no sign of life. It ends nothing, because a model that thinks can be
 * silent for minutes.
 */
export class Silence {
  readonly #session: Session;
  #timer: NodeJS.Timeout | undefined;
  #noticeId: string | undefined;

  constructor(session: Session) {
    this.#session = session;
    session.recorded.on(({ id }) => id !== this.#noticeId && this.break());
  }

  get isTold(): boolean {
    return this.#noticeId !== undefined;
  }

  watch(): void {
    this.#timer = setTimeout(() => this.#tell(), PATIENCE_MS).unref();
  }

  /** A sign of life. */
  break(): void {
    this.#timer?.refresh();
    if (!this.#noticeId) return;
    this.#session.record({ kind: 'notice', id: this.#noticeId, tone: 'info', text: '' });
    this.#noticeId = undefined;
  }

  unwatch(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.break();
  }

  #tell(): void {
    const session = this.#session;
    // Then it is the agent that waits. The step's end starts the time again.
    if (session.entries.some((entry) => entry.kind === 'step' && ['working', 'waiting'].includes(entry.status))) return;
    this.#noticeId = newId();
    const text = `${session.state.agentName} has been silent for ${PATIENCE_MS / 1000} s. You can wait, or try again.`;
    session.record({ kind: 'notice', id: this.#noticeId, tone: 'info', text, action: 'retry' });
  }
}
