import { PYTHON } from '../../checks/python.ts';
import { LiveNotebook } from '../../checks/reactivity/live-notebook.ts';
import { openKernels } from '../../src/kernels/index.ts';
import { verify } from '../harness/stage.ts';
import { atTwoSizes, repeat } from './benchmark.ts';

const IMPORTS = 'import numpy as np, pandas as pd, polars as pl, pyarrow as pa';

/** Each is a frame of about `size` bytes. */
const FRAMES: Record<string, string> = {
  numbers: 'pd.DataFrame(np.ones((size // 80, 10)), copy=False)',
  'distinct texts': 'pa.table({"id": pa.array(np.arange(size // 16)).cast(pa.large_string())}).to_pandas()',
  'distinct objects': 'pd.DataFrame({"id": pd.Series(list(map(str, range(size // 64))), dtype=object)})',
  'long texts': 'pd.DataFrame({"note": pd.Series([f"{n:10000}" for n in range(size // 10_000)], dtype=object)})',
  categories:
    'pd.DataFrame(dict.fromkeys(range(10), pd.Categorical.from_codes(np.ones(size // 10, "i1"), ["a", "b"])))',
  'a MultiIndex':
    'pd.DataFrame({"x": 1.0}, pd.MultiIndex.from_product([map(str, range(size // 120_000)), range(10_000)]))',
  '50,000 columns': 'pd.DataFrame(np.ones((size // 400_000, 50_000)), copy=False)',
  'numbers, in polars': 'pl.DataFrame(np.ones((10, size // 80)).T)',
  '50,000 columns, in polars': 'pl.DataFrame(np.ones((50_000, size // 400_000)).T)',
};

/** The cell only names the frame anew, so its time is that of Sayso's looking: for the report, and for re-runs. */
export const reports = atTwoSizes(
  'reports',
  'A run and its report, on a frame of…',
  [1, 1000, 'MB'],
  async (stage, size) => {
    const kernels = await openKernels({ root: stage.folder, python: PYTHON });
    stage.atEnd(() => kernels.shutdown());
    for (const [row, frame] of Object.entries(FRAMES)) {
      const kernel = await kernels.forNotebook({ directory: stage.folder, metadata: {} });
      const sources = [`${IMPORTS}\nsize = ${size * 1e6}\nbig = ${frame}`, 'part = big[:]'];
      const notebook = await LiveNotebook.open(kernel, sources);
      await notebook.runAll();
      await repeat(5, (n) =>
        stage.time(row, async () => {
          const { ran } = await notebook.act({ do: 'edit', cell: 1, source: `part = big[${(n + 1) % 2}:]` });
          verify(
            notebook.runner.reportOn(ran).some(({ warnings }) => warnings.length > 0),
            row,
          );
        }),
      );
      notebook.runner.dispose();
      await kernel.shutdown();
    }
  },
);
