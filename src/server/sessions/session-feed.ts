import type { Cards } from '../../core/session/cards.ts';
import { type Entry, putEntry } from '../../core/session/entries.ts';
import type { Sessions } from '../../core/session/sessions.ts';
import type { Page } from '../page.ts';

/** Tells every page of sessions, their entries and their cards. All that changes in one tick goes out together. */
export class SessionFeed {
  readonly #pages = new Set<Page>();
  readonly #sessions: Sessions;
  readonly #cards: Cards;
  readonly #due = { sessions: false, cards: new Set<string>(), entries: new Map<string, Map<string, Entry>>() };
  #flush: NodeJS.Immediate | undefined;

  constructor(sessions: Sessions, cards: Cards) {
    this.#sessions = sessions;
    this.#cards = cards;
    sessions.changed.on(() => {
      this.#due.sessions = true;
      this.#sendSoon();
    });
    cards.changed.on((cardId) => {
      this.#due.cards.add(cardId);
      this.#sendSoon();
    });
    sessions.added.on((session) =>
      session.recorded.on((entry) => {
        const entries = this.#due.entries.get(session.id) ?? new Map();
        putEntry(entries, entry);
        this.#due.entries.set(session.id, entries);
        this.#sendSoon();
      }),
    );
  }

  add(page: Page): void {
    this.#pages.add(page);
    page.disconnected.on(() => this.#pages.delete(page));
    this.#sendSessions(page);
    page.send('cards', { whole: true, cards: this.#cards.all, gone: [] });
  }

  #sendSoon(): void {
    this.#flush ??= setImmediate(() => this.#send());
  }

  #send(): void {
    const { sessions, cards, entries } = this.#due;
    const { queue } = this.#cards;
    const patch = {
      cards: [...cards].flatMap((id) => queue.find(id)?.card ?? []),
      gone: [...cards].filter((id) => !queue.find(id)),
    };
    for (const page of this.#pages) {
      if (sessions) this.#sendSessions(page);
      for (const [sessionId, changed] of entries) page.send('entries', { sessionId, entries: [...changed.values()] });
      if (cards.size > 0) page.send('cards', patch);
    }
    Object.assign(this.#due, { sessions: false, cards: new Set(), entries: new Map() });
    this.#flush = undefined;
  }

  #sendSessions(page: Page): void {
    page.send(
      'sessions',
      this.#sessions.all.map(({ summary }) => summary),
    );
  }
}
