import { SaysoError } from '../../core/errors.ts';
import type { Gate } from '../../core/session/gate.ts';
import type { Sessions } from '../../core/session/sessions.ts';
import type { Handlers } from '../../protocol/calls.ts';
import type { ConnectionView } from '../../protocol/connections.ts';
import { AgentTokens, type StoredToken } from '../auth/agent-tokens.ts';
import { hashSecret, newSecret } from '../auth/secret.ts';
import type { Page } from '../page.ts';
import { type ChatLink, Connection, type ConnectionSeed } from './connection.ts';
import { setUpFor } from './set-ups.ts';

/** A stored token's last use is written down this often at most. */
const STORE_USE_MS = 60_000;

/** Every outside agent's way in, for the person to list, name and revoke. A token's connection has its hash as id. */
export class Connections {
  readonly #tokens: AgentTokens;
  readonly #mcpUrl: string;
  readonly #gate: Gate;
  readonly #sessions: Sessions;
  /** A revoked one stays, so that its agent can be told what happened. */
  readonly #byId = new Map<string, Connection>();
  readonly #pages = new Set<Page>();

  readonly handlers: Handlers<'agents.connect' | 'agents.list' | 'agents.rename' | 'agents.revoke'> = {
    'agents.connect': ({ agent }) => setUpFor(agent, this.#mcpUrl, this.#tokens),
    'agents.list': () => this.#list(),
    'agents.rename': ({ connectionId, name }) => {
      const connection = this.#get(connectionId);
      if (connection.kind === 'stored') this.#tokens.update(connectionId, { name });
      connection.rename(name);
    },
    'agents.revoke': ({ connectionId }) => {
      const connection = this.#get(connectionId);
      if (connection.kind === 'stored') this.#tokens.remove(connectionId);
      connection.revoke();
    },
  };

  constructor(root: string, mcpUrl: string, gate: Gate, sessions: Sessions) {
    this.#tokens = new AgentTokens(root);
    this.#mcpUrl = mcpUrl;
    this.#gate = gate;
    this.#sessions = sessions;
  }

  /** Gives the connection with the seed's id, if there is one already. */
  open(seed: ConnectionSeed): Connection {
    const connection = this.#byId.get(seed.id ?? '') ?? new Connection(seed, this.#gate, this.#sessions);
    this.#byId.set(connection.id, connection);
    return connection;
  }

  close(connection: Connection): void {
    this.#byId.delete(connection.id);
    connection.end();
  }

  /** A chat's agent is ended with its turn instead. */
  shutDown(): void {
    for (const connection of this.#byId.values()) if (!connection.chat) connection.shutDown();
  }

  /** A token that is good while this process lives: for a new outside agent, or for the agent of this chat. */
  admit(chat?: ChatLink): { token: string; revoke(): void } {
    const token = newSecret();
    const connection = this.open({ id: hashSecret(token), kind: 'temporary', chat });
    return { token, revoke: () => this.#byId.delete(connection.id) };
  }

  /** The connection of a tab's WebMCP agent is made on first use, and listed while the tab is open. */
  attend(page: Page): () => Connection {
    this.#pages.add(page);
    page.disconnected.on(() => this.#pages.delete(page));
    return () => this.open({ id: idOfTab(page), kind: 'webmcp' });
  }

  findByToken(token: string): Connection | undefined {
    const hash = hashSecret(token);
    if (!this.#byId.has(hash)) this.#readTokens();
    return this.#byId.get(hash);
  }

  #list(): ConnectionView[] {
    this.#readTokens();
    const openTabs = [...this.#pages].map(idOfTab);
    return [...this.#byId.values()]
      .filter((one) => !one.revoked && !one.chat && (one.kind !== 'webmcp' || openTabs.includes(one.id)))
      .map(({ view }) => view);
  }

  #get(id: string): Connection {
    const connection = this.#byId.get(id);
    if (!connection) throw new SaysoError('INVALID_ARGUMENT', 'That agent has disconnected.');
    return connection;
  }

  /** `sayso connect` adds to them from a process of its own. */
  #readTokens(): void {
    for (const token of this.#tokens.all) if (!this.#byId.has(token.hash)) this.#openStored(token);
  }

  #openStored({ hash, name, lastUsedAt }: StoredToken): void {
    let storedAt = 0;
    this.open({ id: hash, kind: 'stored', name, lastUsedAt }).used.on(() => {
      if (Date.now() - storedAt < STORE_USE_MS) return;
      storedAt = Date.now();
      this.#tokens.update(hash, { lastUsedAt: storedAt });
    });
  }
}

function idOfTab({ id }: Page): string {
  return `tab ${id}`;
}
