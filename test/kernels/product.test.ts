import { expect, test } from 'vitest';
import { connectAgent } from '../support/agent.ts';
import { notebookText, savedCells } from '../support/folder.ts';
import { startSayso } from '../support/sayso.ts';

test('runs and saves a notebook on a machine with no Python, without being told', async () => {
  const files = { 'a.ipynb': notebookText({ a: 'import sys', b: 'print(sys.platform)' }) };
  const sayso = await startSayso({ files, open: 'a.ipynb', kernel: '', args: ['--mode', 'auto'], env: { PATH: '' } });
  const agent = await connectAgent(sayso);
  expect(await agent.call('run_cells', { notebookPath: 'a.ipynb', cellIds: ['a', 'b'] })).toMatchObject({
    status: 'ok',
  });
  await expect.poll(() => savedCells(sayso.folder, 'a.ipynb')[1].text).toBe('emscripten\n');
});
