import type { Mode } from '../approval/modes.ts';
import { SaysoError } from '../errors.ts';
import { Signal } from '../signal.ts';
import { newId } from '../text.ts';
import { Session } from './session.ts';
import type { SessionState } from './state.ts';

export interface SessionDefaults {
  readonly mode: Mode;
  readonly runWithoutAsking: boolean;
  readonly stopsOnLoss?: boolean;
}

export type NewSession = Pick<SessionState, 'agentName'> &
  Partial<Pick<SessionState, 'title' | 'mode' | 'stopsOnLoss' | 'triesCards' | 'notebookPath' | 'chat' | 'agentKey'>>;

/** Every session of one folder, open or closed. */
export class Sessions {
  readonly added = new Signal<Session>();
  /** This one was added, changed or deleted. */
  readonly changed = new Signal<Session>();
  /** This one was closed or deleted. */
  readonly ended = new Signal<Session>();
  readonly deleted = new Signal<Session>();
  readonly #sessions = new Map<string, Session>();
  readonly #defaults: () => SessionDefaults;

  constructor(defaults: () => SessionDefaults) {
    this.#defaults = defaults;
  }

  /** The latest first. */
  get all(): readonly Session[] {
    return [...this.#sessions.values()].sort((a, b) => b.state.updatedAt - a.state.updatedAt);
  }

  has(sessionId: string): boolean {
    return this.#sessions.has(sessionId);
  }

  get(sessionId: string): Session {
    const session = this.#sessions.get(sessionId);
    if (!session) throw new SaysoError('INVALID_ARGUMENT', 'That session has been deleted.');
    return session;
  }

  create(fields: NewSession): Session {
    const defaults = this.#defaults();
    const { agentName, title = agentName, mode = defaults.mode, notebookPath = null } = fields;
    return this.add(
      new Session({
        id: newId(),
        agentName,
        title,
        chat: fields.chat ?? null,
        resumeId: null,
        agentKey: fields.agentKey ?? null,
        mode,
        stopsOnLoss: fields.stopsOnLoss ?? defaults.stopsOnLoss,
        triesCards: fields.triesCards,
        grants: mode === 'manual' && defaults.runWithoutAsking ? ['run'] : [],
        rules: [],
        notebookPath,
        seenPaths: notebookPath === null ? [] : [notebookPath],
        notices: {},
        unread: false,
        closed: false,
        updatedAt: Date.now(),
      }),
    );
  }

  add(session: Session): Session {
    this.#sessions.set(session.id, session);
    session.changed.on(() => this.has(session.id) && this.changed.emit(session));
    this.added.emit(session);
    this.changed.emit(session);
    return session;
  }

  /** Of its standing rules, only the one for runs outlasts this. */
  close(session: Session): void {
    session.update({ closed: true, rules: [], grants: session.state.grants.filter((need) => need === 'run') });
    this.ended.emit(session);
    session.endTurn();
  }

  delete(session: Session): void {
    this.close(session);
    this.#sessions.delete(session.id);
    this.deleted.emit(session);
    this.changed.emit(session);
  }
}
