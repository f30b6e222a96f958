import type { Handlers } from '../../protocol/calls.ts';
import type { Page } from '../page.ts';
import type { Connections } from './connections.ts';

/**
 * Serves the agent in one browser tab, whose calls the page passes on. The tab has one connection over its reloads,
 * but a call ends with the page that made it.
 */
export function webMcpCalls(
  page: Page,
  connections: Connections,
): Handlers<'webmcp.tools' | 'webmcp.call' | 'webmcp.cancel'> {
  const underWay = new Map<string, AbortController>();
  const connection = connections.attend(page);
  page.disconnected.on(() => {
    for (const call of underWay.values()) call.abort();
  });
  return {
    'webmcp.tools': async () => (await import('./tool-server.ts')).listTools(),
    'webmcp.call': ({ callId, tool, input }) => {
      const call = new AbortController();
      underWay.set(callId, call);
      return connection()
        .call(tool, input, { clientName: 'Browser agent', signal: call.signal })
        .finally(() => underWay.delete(callId));
    },
    'webmcp.cancel': ({ callId }) => underWay.get(callId)?.abort(),
  };
}
