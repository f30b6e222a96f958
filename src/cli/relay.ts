import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { PROTOCOL_VERSION_META_KEY } from '@modelcontextprotocol/server';
import { messageOf } from '../core/errors.ts';
import { logFault } from '../system/errors.ts';
import { postDirect } from './running.ts';

/** As much of a JSON-RPC message as the relay reads. */
interface Message {
  readonly id?: string | number;
  readonly method?: string;
  readonly params?: { name?: string; requestId?: string | number; _meta?: Record<string, string> };
}

const STOPPED = 'Sayso has stopped, or is not running. Once the person has started it, check what was done, and go on.';

/**
 * Passes MCP between this process's standard streams and Sayso's HTTP endpoint, for an agent that would send its own
 * requests to a proxy. Like those, it outlasts a restart of Sayso.
 */
export async function relayMcp(url: string, authorization: string): Promise<void> {
  const underWay = new Map<Message['id'], AbortController>();
  let sessionId: string | undefined;

  /** Resolves once the request has had its answer. */
  async function forward(message: Message, signal: AbortSignal): Promise<void> {
    const headers = { ...headersFor(message), authorization, ...(sessionId && { 'mcp-session-id': sessionId }) };
    const response = await postDirect(url, { headers, signal }, JSON.stringify(message));
    sessionId = response.headers['mcp-session-id']?.toString() ?? sessionId;
    if (message.id === undefined) return void response.resume();
    if (response.headers['content-type']?.includes('json'))
      // A refusal from before the message was read has no id.
      return write({ ...JSON.parse(await text(response)), id: message.id });
    for await (const line of createInterface(response)) {
      if (!/^data: ?\S/.test(line)) continue;
      const reply = JSON.parse(line.slice('data:'.length));
      write(reply);
      if (reply.id === message.id) return;
    }
    throw new Error('The answer was cut short.');
  }

  for await (const line of createInterface(process.stdin)) {
    if (!line.trim()) continue;
    const message: Message = JSON.parse(line);
    const { id, method, params } = message;
    if (method === 'initialize') sessionId = undefined;
    // Over HTTP, to hang up is to cancel.
    if (method === 'notifications/cancelled') {
      underWay.get(params?.requestId)?.abort();
      continue;
    }
    const call = new AbortController();
    underWay.set(id, call);
    void forward(message, call.signal)
      .catch((error: unknown) => {
        if (id === undefined) logFault('pass on a notification', error);
        else if (!call.signal.aborted)
          write({ jsonrpc: '2.0', id, error: { code: -32603, message: `${STOPPED} (${messageOf(error)})` } });
      })
      .finally(() => underWay.delete(id));
  }
  for (const call of underWay.values()) call.abort();
}

/** Since 2026, a request's headers repeat what its body says. */
function headersFor({ method, params }: Message): Record<string, string> {
  const version = params?._meta?.[PROTOCOL_VERSION_META_KEY];
  return {
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
    ...(version && method && { 'mcp-protocol-version': version, 'mcp-method': method }),
    ...(version && params?.name && { 'mcp-name': params.name }),
  };
}

function write(message: object): void {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}
