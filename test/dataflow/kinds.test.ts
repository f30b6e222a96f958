import { describe, test } from 'vitest';
import { isolateMachine } from '../kernels/support.ts';
import { BIG_LIBRARY_KINDS, BIG_PYTHON_KINDS } from './kinds-big.ts';
import { LIBRARY_KINDS } from './kinds-libraries.ts';
import { PYTHON_KINDS } from './kinds-python.ts';
import { MAGIC_KINDS, RUNTIME_KINDS } from './kinds-runtime.ts';
import { playSteps, sharedKernel, sharedReference } from './support.ts';

isolateMachine();

function play(kinds, open, reference) {
  test.each(Object.entries(kinds))('%s', async (_, [cells, ...steps]) =>
    playSteps(await open(cells), steps, reference),
  );
}

describe('plain Python stays as a run from the top would leave it', () => {
  play({ ...PYTHON_KINDS, ...RUNTIME_KINDS, ...MAGIC_KINDS, ...BIG_PYTHON_KINDS }, sharedKernel(), sharedReference());
});

describe('plain Python does so on the embedded kernel too', () => {
  play({ ...PYTHON_KINDS, ...RUNTIME_KINDS, ...BIG_PYTHON_KINDS }, sharedKernel('embedded'), sharedReference());
});

describe('libraries stay as a run from the top would leave them', () => {
  const libraries = ['seaborn', 'statsmodels.formula.api', 'sklearn.ensemble'];
  play({ ...LIBRARY_KINDS, ...BIG_LIBRARY_KINDS }, sharedKernel(), sharedReference(...libraries));
});
