import { existsSync, readFileSync } from 'node:fs';
import { PYTHON } from '../../checks/python.ts';
import { LiveNotebook, textOf } from '../../checks/reactivity/live-notebook.ts';
import { openKernels } from '../../src/kernels/index.ts';
import { Tries } from '../../src/server/tries.ts';
import { familyOf } from '../harness/processes.ts';
import { now, verify } from '../harness/stage.ts';
import { atTwoSizes, repeat } from './benchmark.ts';

/** Each is a frame of about `size` bytes. */
const FRAMES: Record<string, string> = {
  numbers: 'import pandas as pd\nbig = pd.DataFrame(np.random.rand(size // 80, 10))',
  texts:
    'import pyarrow as pa, pandas\nbig = pa.table({"id": pa.array(np.arange(size // 16)).cast("large_string")}).to_pandas()',
  'numbers, in polars': 'import polars as pl\nbig = pl.DataFrame(np.random.rand(10, size // 80).T)',
};

/** Of the processes that this one has started, but for those in `others`. Shared pages count in part. */
function memoryBeside(others: readonly number[]): number {
  const sizes = familyOf(process.pid)
    .filter((pid) => !others.includes(pid) && existsSync(`/proc/${pid}`))
    .map((pid) => Number(/^Pss:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1] ?? 0));
  return 1024 * sizes.reduce((sum, size) => sum + size, 0);
}

/** From the request to the outputs and the report, with no page. The same edit is then made and run. */
export const tries = atTwoSizes('tries', 'A try, on a frame of…', [1, 100, 'MB'], async (stage, size) => {
  const kernels = await openKernels({ root: stage.folder, python: PYTHON });
  const { SAYSO_HOME = '' } = process.env;
  process.env.SAYSO_HOME = stage.home;
  stage.atEnd(() => kernels.shutdown().finally(() => Object.assign(process.env, { SAYSO_HOME })));
  for (const [row, frame] of Object.entries(FRAMES)) {
    const kernel = await kernels.forNotebook({ directory: stage.folder, metadata: {} });
    const sources = [`import numpy as np\nsize = ${size * 1e6}\n${frame}`, 'part = big[:]', 'part.tail(len(part) % 7)'];
    const notebook = await LiveNotebook.open(kernel, sources);
    await notebook.runAll();
    const others = familyOf(process.pid);
    const all = new Tries({ ...notebook, kernel });
    stage.atEnd(() => all.close());
    stage.record('Memory of second kernels, before the first try', memoryBeside(others), 'bytes');

    await repeat(6, async (n) => {
      const { intent, pending } = notebook.cardFor({ do: 'edit', cell: 1, source: `part = big[${n + 1}:]` });
      const began = now();
      const attempt = all.start({ intent, pending });
      await stage.within(row, attempt.done);
      const triedMs = now() - began;
      attempt.cancel();
      await stage.within('the spare', all.seconds.keepOneReady());
      const ranAt = now();
      const { ran } = await notebook.run(intent, pending);
      const ranMs = now() - ranAt;
      verify(ran.length === 2 && ran.map(textOf).join() === attempt.ran.map(textOf).join(), `${row}: the try differs`);
      stage.record(`${row}: ${n === 0 ? 'the first try' : 'a later try'}`, triedMs);
      if (n > 0) stage.record(`${row}: … more than the real run`, triedMs - ranMs);
    });
    stage.record(`${row}: memory of the spare`, memoryBeside(others), 'bytes');
    all.close();
    notebook.runner.dispose();
    await kernel.shutdown();
  }
});
