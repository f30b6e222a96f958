import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFailed, test } from 'vitest';
import { CELL_OUTPUT, MEGABYTE } from '../../src/core/limits.ts';
import { connectAgent } from '../support/agent.ts';
import { notebookText, savedCells } from '../support/folder.ts';
import { startSayso } from '../support/sayso.ts';

/** Without end, but it leaves a file at six times the limit, and one at twelve. */
const flood = (statement) => `import itertools
for n in itertools.count():
    ${statement.replace('TEXT', 'f"{n} " + "x" * 500_000')}
    if n == ${Math.ceil((6 * CELL_OUTPUT.size) / 500_000)}: open("half", "w").close()
    if n == ${Math.ceil((12 * CELL_OUTPUT.size) / 500_000)}: open("enough", "w").close()`;

const memoryOf = ({ pid }) => 1024 * /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1];

test.for(['print(TEXT)', 'display({"text/plain": TEXT}, raw=True)'])(
  'an endless loop of %s fits in bounded memory, can be interrupted, and keeps its ends',
  async (statement) => {
    const files = { 'n.ipynb': notebookText({ a: flood(statement) }) };
    const sayso = await startSayso({ files, open: 'n.ipynb', args: ['--mode', 'auto'] });
    onTestFailed(() => console.error(sayso.log()));
    const agent = await connectAgent(sayso);
    const running = agent.call('run_cells', { notebookPath: 'n.ipynb', cellIds: ['a'] });
    // Before the first cut, a save may catch the cell just under the limit, and takes several copies of it.
    await expect.poll(() => existsSync(join(sayso.folder, 'half')), { timeout: 100_000 }).toBe(true);
    let most = 0;
    const measure = () => {
      if (process.platform === 'linux') most = Math.max(most, memoryOf(sayso));
      return existsSync(join(sayso.folder, 'enough'));
    };
    await expect.poll(measure, { timeout: 100_000 }).toBe(true);
    expect(most / MEGABYTE).toBeLessThan(700);
    await agent.call('kernel_action', { notebookPath: 'n.ipynb', action: 'interrupt' });
    await running;
    await expect.poll(() => savedCells(sayso.folder, 'n.ipynb')[0].outputs.at(-1)?.ename).toBe('KeyboardInterrupt');
    const [{ text }] = savedCells(sayso.folder, 'n.ipynb');
    expect([text.slice(0, 3), text.match(/left out here/g).length]).toEqual(['0 x', 1]);
    expect(Number(text.match(/\d+(?= x)/g).at(-1))).toBeGreaterThan((12 * CELL_OUTPUT.size) / 500_000 - 1);
    expect(text.length).toBeLessThan(CELL_OUTPUT.size / 4);
  },
);
