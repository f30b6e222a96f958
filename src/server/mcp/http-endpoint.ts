import { randomUUID } from 'node:crypto';
import {
  createMcpHandler,
  isLegacyRequest,
  type McpHttpHandler,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { Gate } from '../../core/session/gate.ts';
import { bearerToken } from '../auth/secret.ts';
import type { OutsideAgents } from './outside-agents.ts';
import { clientName, createToolServer, type SessionOf } from './tool-server.ts';

const BODY_LIMIT = 16 * 1024 * 1024;
/** Clients seldom end their transport sessions, so only an agent's latest are kept. */
const TRANSPORTS_PER_AGENT = 32;

interface Endpoint {
  readonly modern: McpHttpHandler;
  readonly legacy: Map<string, WebStandardStreamableHTTPServerTransport>;
}

/** MCP over Streamable HTTP. An agent's token opens this and nothing else. */
export function mcpRoutes(gate: Gate, agents: OutsideAgents): Hono {
  const endpoints = new WeakMap<SessionOf, Endpoint>();
  const endpointOf = (sessionOf: SessionOf): Endpoint => {
    const endpoint = endpoints.get(sessionOf) ?? {
      modern: createMcpHandler(() => createToolServer(gate, sessionOf), { legacy: 'reject', responseMode: 'sse' }),
      legacy: new Map(),
    };
    endpoints.set(sessionOf, endpoint);
    return endpoint;
  };

  const limit = bodyLimit({ maxSize: BODY_LIMIT, onError: () => refusal(413, 'A request may have 16 MiB at most.') });
  return new Hono().all('/mcp', limit, async ({ req }) => {
    const sessionOf = agents.find(bearerToken(req.header('authorization')));
    if (!sessionOf) return refusal(401, 'This token is not known here. Run "sayso connect" to get one.');

    const parsedBody = req.method === 'POST' ? await req.json().catch(() => null) : undefined;
    if (parsedBody === null) return refusal(400, 'The body is not JSON.', -32700);
    if (parsedBody?.method === 'server/discover') sessionOf(clientName(parsedBody.params?._meta));
    const { modern, legacy } = endpointOf(sessionOf);
    if (!(await isLegacyRequest(req.raw, parsedBody))) return modern.fetch(req.raw, { parsedBody });

    // Clients from before 2026 get a transport with sessions: without one, their cancellations would go nowhere.
    const id = req.header('mcp-session-id');
    const transport = id === undefined ? await openTransport(gate, sessionOf, legacy) : legacy.get(id);
    return (
      transport?.handleRequest(req.raw, { parsedBody }) ?? refusal(404, 'This connection has ended. Initialize again.')
    );
  });
}

async function openTransport(
  gate: Gate,
  sessionOf: SessionOf,
  open: Endpoint['legacy'],
): Promise<WebStandardStreamableHTTPServerTransport> {
  const transport: WebStandardStreamableHTTPServerTransport = new WebStandardStreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    onsessionclosed: (id) => void open.delete(id),
    onsessioninitialized: (id) => {
      open.set(id, transport);
      for (const old of [...open.keys()].slice(0, -TRANSPORTS_PER_AGENT)) open.delete(old);
    },
  });
  await createToolServer(gate, sessionOf).connect(transport);
  return transport;
}

function refusal(status: number, message: string, code = -32000): Response {
  return Response.json({ jsonrpc: '2.0', id: null, error: { code, message } }, { status });
}
