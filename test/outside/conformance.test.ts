import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../../scripts/tools.js';
import { notebookText, tempFolder } from '../support/folder.ts';
import { cleanEnvironment, startSayso } from '../support/sayso.ts';

const SUITE = join(root, 'test/node_modules/@modelcontextprotocol/conformance/dist/index.js');

/** docs/reference/checks.md says why the suite's other scenarios don't apply. */
const SCENARIOS = [
  'server-initialize',
  'ping',
  'tools-list',
  'tools-call-simple-text',
  'tools-call-image',
  'tools-call-error',
  'server-sse-multiple-streams',
  'dns-rebinding-protection',
];

/** The suite calls tools of fixed names. These calls of Sayso's give the same kinds of result. */
const STAND_INS = {
  test_simple_text: { name: 'jupyter_get_context', arguments: {} },
  test_image_content: { name: 'jupyter_get_cells', arguments: { includeOutputs: true } },
  test_error_handling: { name: 'jupyter_get_cells', arguments: { cellIds: ['missing'] } },
};

/** The suite can't send a token, so this adds one. Answers pass through untouched. */
async function startProxy({ mcp, agentToken }) {
  const proxy = createServer(async (incoming, response) => {
    const body = await text(incoming);
    const message = body && JSON.parse(body);
    if (message.method === 'tools/call') Object.assign(message.params, STAND_INS[message.params.name]);
    const { 'content-length': _, ...headers } = incoming.headers;
    const options = { method: incoming.method, headers: { ...headers, authorization: `Bearer ${agentToken}` } };
    request(mcp, options, (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)))
      .on('error', () => response.destroy())
      .end(message && JSON.stringify(message));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  return `http://127.0.0.1:${proxy.address().port}/mcp`;
}

test("the protocol's own conformance suite passes in the scenarios for a server of tools", async () => {
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>';
  const outputs = [{ output_type: 'display_data', metadata: {}, data: { 'image/svg+xml': svg } }];
  const files = { 'a.ipynb': notebookText({ a: { source: 'plot()', outputs } }) };
  const url = await startProxy(await startSayso({ files, open: 'a.ipynb' }));
  const home = tempFolder();
  for (const scenario of SCENARIOS) {
    const args = [SUITE, 'server', '--url', url, '--scenario', scenario];
    const running = promisify(execFile)(process.execPath, args, { cwd: home, env: cleanEnvironment(home) });
    expect((await running.catch((failure) => failure)).stdout, scenario).toMatch(
      /Passed: ([1-9])\/\1, 0 failed, 0 warn/,
    );
  }
});
