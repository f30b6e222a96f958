import type { Session } from '../../core/session/session.ts';
import { newId } from '../../core/text.ts';

const INTERVAL_MS = 50;

/** Writes what an agent says into its session. Each record carries a reply's whole text, so they are spaced out. */
export class Replies {
  readonly #session: Session;
  readonly #unwritten = new Map<string, string>();
  #timer: NodeJS.Timeout | undefined;
  /** One line tells of one spell of trouble, however many tries it takes. */
  #troubleId: string | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  say(id: string, text: string): void {
    if (!text.trim() && !this.#session.hasEntry(id)) return;
    this.#unwritten.set(id, text.trim() && text);
    // A new reply takes its place among the steps at once.
    if (!this.#session.hasEntry(id)) this.#write();
    else this.#timer ??= setTimeout(() => this.#write(), INTERVAL_MS);
  }

  warn(text: string): void {
    this.#troubleId ??= newId();
    this.#session.record({ kind: 'notice', id: this.#troubleId, tone: 'info', text });
  }

  endTurn(): void {
    this.#write();
    this.#troubleId = undefined;
  }

  #write(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const [id, text] of this.#unwritten) this.#session.record({ kind: 'agent', id, text });
    this.#unwritten.clear();
  }
}
