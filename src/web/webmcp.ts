import { SaysoError } from '../core/errors.ts';
import { newId } from '../core/text.ts';
import type { CallResult } from '../core/tools/mcp-shapes.ts';
import { offerTools } from '../ui/webmcp.ts';
import { logFault } from './attempt.ts';
import { call, useConnection } from './connection.ts';

/** Offers the tools to the browser's own agent, once Sayso has let this page in. */
export function serveWebMcp(): void {
  let offered = false;
  const offer = async (): Promise<void> => {
    if (offered || useConnection.getState().status !== 'open') return;
    offered = true;
    // If the connection is lost first, the next one brings another try.
    const tools = await call('webmcp.tools', {}).catch(logFault);
    offered = tools !== undefined;
    if (tools) await offerTools(tools, passOn);
  };
  useConnection.subscribe(offer);
  void offer();
}

/** The call takes the page's socket, but it meets the gate as any agent's does. */
async function passOn(tool: string, input: unknown, signal: AbortSignal): Promise<CallResult> {
  if (signal.aborted) throw new SaysoError('ABORTED', 'The call was cancelled.');
  const callId = newId();
  // Without a connection, the server has ended the call already.
  signal.addEventListener('abort', () => call('webmcp.cancel', { callId }).catch(logFault));
  return call('webmcp.call', { callId, tool, input });
}
