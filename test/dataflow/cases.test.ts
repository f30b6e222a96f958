import { describe, test } from 'vitest';
import cases from '../cases/dataflow.json' with { type: 'json' };
import { isolateMachine } from '../kernels/support.ts';
import { playSteps, sharedKernel } from './support.ts';

isolateMachine();

describe('on ipykernel, a change gives what a run from the top would', () => {
  const open = sharedKernel();
  test.each(cases)('$name', async ({ cells, steps }) => playSteps(await open(cells), steps));
});

describe('on the embedded kernel, a change gives what a run from the top would', () => {
  const open = sharedKernel('embedded');
  const plain = cases.filter(({ cells }) => !/numpy|pandas|sklearn/.test(cells.join()));
  test.each(plain)('$name', async ({ cells, steps }) => playSteps(await open(cells), steps));
});
