// Times the kernels by themselves, with no server or page.

import { openKernels } from '../src/kernels/index.ts';
import { PYTHON, scratchFolder } from './sayso.ts';
import { medianTime, printTable } from './timing.ts';

const root = scratchFolder();
process.env.SAYSO_HOME = scratchFolder();

async function measure(python: string): Promise<Record<string, number>> {
  const kernels = await openKernels({ root, python });
  const kernel = await kernels.forNotebook({ directory: root, metadata: {} });
  const run = async (code: string): Promise<void> => {
    const result = await kernel.execute(code, () => {});
    if (result.status !== 'ok') throw new Error(`${code} failed: ${JSON.stringify(result)}`);
  };
  const figures = {
    'very first start': await medianTime(1, () => run('1')),
    start: await medianTime(
      5,
      () => run('1'),
      () => kernel.shutdown(),
    ),
    'round trip': await medianTime(201, () => run('1 + 1')),
    '200 cells': await medianTime(3, async () => {
      for (let cell = 0; cell < 200; cell++) await run(`x${cell} = ${cell}\nprint(x${cell})`);
    }),
    '100,000 lines': await medianTime(3, () => run('for i in range(100_000): print(i)')),
  };
  await kernels.shutdown();
  return figures;
}

printTable('Median milliseconds', { ipykernel: await measure(PYTHON), embedded: await measure('embedded') });
