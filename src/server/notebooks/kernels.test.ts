import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { isolateMachine } from '../../../test/kernels/support.ts';
import { notebookText, tempFolder } from '../../../test/support/folder.ts';
import { PYTHON } from '../../../test/support/sayso.ts';
import { openWorkspace, printed, run } from '../../../test/support/workspace.ts';

isolateMachine();

const N = 'n.ipynb';
const CELLS = { a: 'import os; print(os.environ.get("WHO"))' };
const named = (name) => ({ kernelspec: { display_name: name, language: 'python', name } });

/** A notebook that names the first of two kernelspecs, and a page that shows it. */
async function openWithKernels() {
  const argv = [PYTHON, '-m', 'ipykernel_launcher', '-f', '{connection_file}'];
  const spec = (name) => [
    `kernels/${name}/kernel.json`,
    JSON.stringify({ argv, display_name: name, language: 'python', env: { WHO: name } }),
  ];
  const specs = tempFolder(Object.fromEntries(['first', 'second'].map(spec)));
  vi.stubEnv('JUPYTER_PATH', specs);
  const opened = await openWorkspace({ files: { [N]: notebookText(CELLS, named('first')) }, python: '' });
  const page = opened.connect();
  await page.watch(N);
  const { folder, home } = opened;
  return {
    ...opened,
    specs,
    use: (kernelId) => page.call('kernel.use', { path: N, kernelId }),
    kernelNextTime: async (path = N, python = '') => {
      await opened.close();
      return (await (await openWorkspace({ folder, home, python })).workspace.open(path)).kernel.info;
    },
  };
}

test('picking a kernelspec runs cells in it from then on, and saves it in the notebook', async () => {
  const { workspace, use, read } = await openWithKernels();
  const notebook = await workspace.open(N);
  await use('kernelspec:second');
  await run(notebook, 'a');
  expect(printed(notebook.document.get('a').outputs)).toBe('second\n');
  await notebook.save();
  expect(JSON.parse(read(N)).metadata).toMatchObject({ ...named('second'), language_info: { file_extension: '.py' } });
  await expect(use('kernelspec:third')).rejects.toThrow('There is no kernel kernelspec:third');
  expect(notebook.kernel.info.label).toBe('second');
});

test('a pick that is no kernelspec is remembered outside the notebook, and gives way to --python', async () => {
  const { use, read, kernelNextTime } = await openWithKernels();
  const bytes = read(N);
  await use('embedded');
  expect((await kernelNextTime()).id).toBe('embedded');
  expect(read(N)).toBe(bytes);
  expect((await kernelNextTime(N, PYTHON)).detail).toBe(PYTHON);
});

test('a pick follows its notebook when that is renamed, in Sayso or on disk', async () => {
  const { workspace, folder, use, kernelNextTime } = await openWithKernels();
  await use('embedded');
  await workspace.files.rename(N, 'm.ipynb');
  renameSync(join(folder, 'm.ipynb'), join(folder, 'o.ipynb'));
  await expect.poll(() => workspace.findOpen('o.ipynb')).toBeDefined();
  expect((await kernelNextTime('o.ipynb')).id).toBe('embedded');
});

test('a pick lapses once the notebook names another kernelspec', async () => {
  const { use, write, kernelNextTime } = await openWithKernels();
  await use('embedded');
  write(N, notebookText(CELLS, named('second')));
  expect((await kernelNextTime()).label).toBe('second');
});

test('the header says so when the picked kernel has gone', async () => {
  const { specs, use, kernelNextTime } = await openWithKernels();
  await use('kernelspec:second');
  rmSync(join(specs, 'kernels/second'), { recursive: true });
  expect((await kernelNextTime()).note).toMatch(/^second, which you picked, isn't here any more\./);
});
