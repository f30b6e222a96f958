import { randomUUID } from 'node:crypto';
import { WebStandardStreamableHTTPServerTransport as Transport } from '@modelcontextprotocol/server';
import type { Connection } from './connection.ts';
import { createToolServer } from './tool-server.ts';

/** Clients seldom end their transport sessions, so only those that an agent used last are kept. */
const KEPT = 32;
/** An id holds the client's name, which is all that a session knows. */
const ID = /^[\da-f-]{36}\.([\w-]*)$/;

/** One agent's transport sessions. Clients from before 2026 need one, or their cancellations would go nowhere. */
export class Transports {
  readonly #connection: Connection;
  /** Null for one that its client has ended. */
  readonly #byId = new Map<string, Promise<Transport> | null>();

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** For a request that has no session yet. */
  open(clientName = '', id = `${randomUUID()}.${Buffer.from(clientName).toString('base64url')}`): Promise<Transport> {
    const transport: Transport = new Transport({
      sessionIdGenerator: () => id,
      onsessionclosed: () => this.#keep(id, null),
      onsessioninitialized: () => this.#keep(id, connected),
    });
    const connected = createToolServer(this.#connection)
      .connect(transport)
      .then(() => transport);
    return connected;
  }

  /** A session from before a restart goes on, because some clients never start another. */
  find(id: string, request: Request): Promise<Transport> | null {
    const known = this.#byId.get(id);
    const transport = known === undefined ? this.#revive(id, request) : known;
    if (transport) this.#keep(id, transport);
    return transport;
  }

  #revive(id: string, { url, headers }: Request): Promise<Transport> | null {
    const [, encoded] = ID.exec(id) ?? [];
    if (encoded === undefined) return null;
    const name = Buffer.from(encoded, 'base64url').toString();
    const protocolVersion = headers.get('mcp-protocol-version') ?? '2025-03-26';
    const params = { protocolVersion, capabilities: {}, clientInfo: { name, version: '' } };
    const greeting = new Request(url, {
      method: 'POST',
      headers: { accept: 'application/json, text/event-stream', 'content-type': 'application/json' },
      body: JSON.stringify({ jsonrpc: '2.0', id: 'revival', method: 'initialize', params }),
    });
    return this.open(name, id).then(async (transport) => {
      await (await transport.handleRequest(greeting)).text();
      return transport;
    });
  }

  #keep(id: string, transport: Promise<Transport> | null): void {
    this.#byId.delete(id);
    this.#byId.set(id, transport);
    for (const old of [...this.#byId.keys()].slice(0, -KEPT)) this.#byId.delete(old);
  }
}
