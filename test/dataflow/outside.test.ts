import { describe, expect, test } from 'vitest';
import effects from '../cases/effects.json' with { type: 'json' };
import cases from '../cases/outside-state.json' with { type: 'json' };
import moreCases from '../cases/outside-state-more.json' with { type: 'json' };
import { isolateMachine } from '../kernels/support.ts';
import { openCase, playCase } from './outside-cases.ts';
import { edit, sharedKernel } from './support.ts';

isolateMachine();

describe('on ipykernel, a change outside the namespace leaves no cell fresh and wrong', () => {
  const open = sharedKernel();
  test.each([...cases, ...moreCases])('$name', (each) => playCase(open, each));
});

describe('a dependent is left stale if it was seen to have an effect, and only then', () => {
  const open = sharedKernel();
  test.each(effects)('$name', async (each) => {
    const notebook = await openCase(open, each);
    await notebook.act(edit(0, 'n = 2'));
    const { state, hold } = notebook.runner.status(notebook.ids.at(-1));
    expect({ state, hold }).toEqual(each.held ? { state: 'stale', hold: 'costly' } : { state: 'fresh' });
  });
});

describe('on the embedded kernel, the same holds', () => {
  const open = sharedKernel('embedded');
  const plain = cases.filter((each) => !/pandas|polars|duckdb|thread/.test(each.cells.join()));
  test.each(plain)('$name', (each) => playCase(open, each));
});
