import type { Duplex } from 'node:stream';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Gate } from '../../core/session/gate.ts';
import type { Session } from '../../core/session/session.ts';
import type { Sessions } from '../../core/session/sessions.ts';
import { newId } from '../../core/text.ts';
import type { OutsideAgents } from './outside-agents.ts';
import { createToolServer } from './tool-server.ts';

/** Serves one `sayso mcp`, which pipes its standard streams here. The connection is the session. */
export function servePipe(socket: Duplex, gate: Gate, agents: OutsideAgents, sessions: Sessions): void {
  const agent = agents.newAgent();
  let session: Session | undefined;
  const sessionOf = (clientName: string | undefined): Session => {
    session = agent(clientName);
    return session;
  };
  const served = serveStdio(() => createToolServer(gate, sessionOf), {
    transport: new StdioServerTransport(socket, socket),
  });
  socket.once('end', () => socket.destroy());
  socket.once('close', async () => {
    await served.close();
    if (!session || !sessions.has(session.id)) return;
    // An agent connects each time that it starts, and mostly never calls.
    if (session.entries.length === 0) return sessions.delete(session);
    session.endTurn();
    session.record({ kind: 'notice', id: newId(), tone: 'info', text: `${session.state.agentName} has disconnected.` });
  });
}
