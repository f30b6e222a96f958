import { expect, test } from 'vitest';
import { NEWEST, overStdio, withOlderSdk } from '../outside/support.ts';
import { connectAgent } from '../support/agent.ts';
import { notebookText } from '../support/folder.ts';
import { startSayso } from '../support/sayso.ts';

const SLOW = notebookText({ slow: 'import time\ntime.sleep(200)\nprint("awake")' });
const RAN_ONCE = { status: 'ok', results: [{ cellId: 'slow', executionCount: 1, outputSummary: 'awake\n' }] };
const PLAIN = { timeout: 60_000 };
const WITH_PROGRESS = { ...PLAIN, resetTimeoutOnProgress: true, onprogress: () => {} };

test('a cell that sleeps 200 s runs once for a client with a 60 s time-out, and its result arrives', async () => {
  const files = { 'http.ipynb': SLOW, 'older.ipynb': SLOW, 'stdio.ipynb': SLOW, 'plain.ipynb': SLOW };
  const sayso = await startSayso({ files, args: ['--mode', 'auto'] });
  const run = async (connecting, notebookPath, options) => {
    const agent = await connecting;
    const results = [await agent.call('run_cells', { notebookPath, cellIds: ['slow'] }, options)];
    while (results.at(-1).status === 'running') results.push(await agent.call('wait', {}, options));
    return results;
  };

  const [plain, ...withProgress] = await Promise.all([
    run(overStdio(sayso, 'Plain'), 'plain.ipynb', PLAIN),
    run(connectAgent(sayso, 'Newest', NEWEST), 'http.ipynb', WITH_PROGRESS),
    run(withOlderSdk(sayso, 'Older'), 'older.ipynb', WITH_PROGRESS),
    run(overStdio(sayso, 'Piped'), 'stdio.ipynb', WITH_PROGRESS),
  ]);
  expect(withProgress).toMatchObject([[RAN_ONCE], [RAN_ONCE], [RAN_ONCE]]);
  // A client that takes no progress is told in time that the run goes on.
  expect([plain[0], plain.at(-1)]).toMatchObject([{ status: 'running' }, RAN_ONCE]);
});
