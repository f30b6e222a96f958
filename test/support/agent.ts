import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { onTestFinished } from 'vitest';

/** The official MCP client, connected as an outside agent. */
export async function connectAgent({ mcp, agentToken }, name = 'Tester', options = {}) {
  const client = new Client({ name, version: '1.0.0' }, options);
  const requestInit = { headers: { Authorization: `Bearer ${agentToken}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(mcp), { requestInit }));
  onTestFinished(() => client.close());
  return agentOver(client);
}

export function agentOver(client) {
  /** Calls `jupyter_<tool>`, and gives its payload. */
  const call = async (tool, input = {}, options = {}) =>
    (await client.callTool({ name: `jupyter_${tool}`, arguments: input }, options)).structuredContent;
  const read = async (cellId) => (await call('get_cells', { cellIds: [cellId], includeOutputs: true })).cells[0];
  /** Reads the cell's hash, then asks to replace its source. */
  const edit = async (cellId, source, rest = {}) =>
    call('update_cell', { cellId, expectedSourceHash: (await read(cellId)).sourceHash, source, ...rest });
  return { client, call, read, edit };
}
