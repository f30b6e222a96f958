import type { Session } from '../../core/session/session.ts';
import type { Sessions } from '../../core/session/sessions.ts';
import { AgentTokens } from '../auth/agent-tokens.ts';
import { hashSecret, newSecret } from '../auth/secret.ts';
import type { SessionOf } from './tool-server.ts';

/** Tells agents apart by their tokens, and gives each a session of its own. */
export class OutsideAgents {
  readonly stored: AgentTokens;
  readonly #sessions: Sessions;
  readonly #byHash = new Map<string, SessionOf>();

  constructor(root: string, sessions: Sessions) {
    this.stored = new AgentTokens(root);
    this.#sessions = sessions;
  }

  /** A token that is good while this process lives. */
  admit(sessionOf: SessionOf = this.newAgent()): { token: string; revoke(): void } {
    const token = newSecret();
    const hash = hashSecret(token);
    this.#byHash.set(hash, sessionOf);
    return { token, revoke: () => this.#byHash.delete(hash) };
  }

  find(token: string): SessionOf | undefined {
    const hash = hashSecret(token);
    const known = this.#byHash.get(hash);
    if (known) return known;
    const name = this.stored.nameOf(hash);
    if (name === undefined) return undefined;
    const sessionOf = this.newAgent({ name, agentKey: hash });
    this.#byHash.set(hash, sessionOf);
    return sessionOf;
  }

  /** Once the person has closed its session, the agent's next call starts another, with no rules. */
  newAgent(stored?: { name: string; agentKey: string }): SessionOf {
    let session: Session | undefined =
      stored && this.#sessions.all.find(({ state }) => state.agentKey === stored.agentKey && !state.closed);
    return (clientName) => {
      if (!session || session.state.closed) {
        session = this.#sessions.create({
          agentName: stored?.name ?? clientName ?? 'Agent',
          agentKey: stored?.agentKey,
        });
      }
      return session;
    };
  }
}
