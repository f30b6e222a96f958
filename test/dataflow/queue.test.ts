import { describe, expect, test, vi } from 'vitest';
import { isolateMachine } from '../kernels/support.ts';
import {
  CHAIN,
  planOf,
  ranIn,
  remove,
  rerun,
  runningAll,
  setSource,
  sharedKernel,
  untilInput,
  WAITS,
} from './support.ts';

isolateMachine();
const open = sharedKernel();
const afterRunAll = runningAll(open);

describe('the queue', () => {
  test('a second run that names a queued cell shares its result', async () => {
    const notebook = await open([WAITS, 'print(answer)']);
    const first = notebook.start({ cellIds: notebook.ids });
    await untilInput(notebook, 'c0');
    expect(notebook.states).toEqual(['running', 'queued']);
    const second = notebook.start({ cellIds: ['c1'] });
    notebook.runner.answerInput('once');
    await second.done;
    expect([second.status, second.ran]).toEqual(['ok', [first.ran[1]]]);
    expect(notebook.document.get('c1').executionCount).toBe(first.ran[1].executionCount);
  });

  test('a waiting run does not go on from a cell that has just failed', async () => {
    const notebook = await afterRunAll(['x = 1', 'x = 2', 'print(x)']);
    notebook.start({ cellIds: ['c1'] }, setSource('c1', 'x = 1 / 0'));
    const second = await notebook.run({ cellIds: ['c2'] });
    expect([second.ran, second.reason]).toEqual([[], '“cell 3” depends on “x = 1 / 0”, which failed.']);
  });

  test('cancelling a waiting run leaves the running one alone, and an interrupted cell runs again when needed', async () => {
    const notebook = await open([
      'import time\nprint("begun", flush=True)\nxs = []\nwhile True: time.sleep(0.01)',
      'y = 1',
      'print(xs)',
    ]);
    const first = notebook.start({ cellIds: ['c0'] });
    const second = notebook.start({ cellIds: ['c1'] });
    await expect.poll(() => notebook.texts[0]).toBe('begun\n');
    await second.cancel();
    expect([first.status, second.status, notebook.states[1]]).toEqual(['running', 'aborted', 'unrun']);
    await first.cancel();
    await first.done;
    expect([first.status, notebook.states]).toEqual(['aborted', ['error', 'unrun', 'blocked']]);
    expect(planOf(notebook, { cellIds: ['c2'] })).toEqual(['first c0', 'named c2']);
  });

  test('a listener that interrupts on hearing of an error keeps the next cell from running', async () => {
    const notebook = await open(['1 / 0', 'print(1)']);
    const { runner } = notebook;
    const stop = runner.statusChanged.on(() => {
      if (runner.status('c0').state !== 'error') return;
      stop();
      void runner.interrupt();
    });
    expect(ranIn(await notebook.runAll())).toEqual(['c0']);
  });

  test('an interrupt at any moment of a run leaves the books right', async () => {
    const notebook = await open(['xs = []', ...Array(30).fill('xs.append(1)'), 'print(len(xs))']);
    for (let round = 1; round <= 12; round++) {
      const run = notebook.start({ cellIds: notebook.ids });
      await vi.waitUntil(() => run.ran.length > round % 9, { interval: 1, timeout: 45_000 });
      await notebook.runner.interrupt();
      await run.done;
    }
    await notebook.act(rerun(31));
    expect([notebook.texts[31], notebook.runner.status('c31').needsRestart]).toEqual(['30\n', undefined]);
  });

  test('when the kernel dies all runs end, and the next one rebuilds what it needs', async () => {
    const notebook = await afterRunAll(CHAIN);
    const dying = notebook.start({ cellIds: ['c3'] }, setSource('c3', 'import os\nos._exit(1)'));
    const waiting = await notebook.run({ cellIds: ['c2'] });
    await dying.done;
    expect([dying.status, waiting.status, waiting.ran]).toEqual(['aborted', 'aborted', []]);
    // The cell that was cut short is marked as edited until its old output has gone.
    await expect.poll(() => new Set(notebook.states)).toEqual(new Set(['unrun']));
    expect(ranIn(await notebook.act(rerun(2)))).toEqual(['c0', 'c1', 'c2']);
  });

  test('if the helper breaks, cells go on running in order and say that a restart is due', async () => {
    const notebook = await afterRunAll([
      'x = 1',
      'import sys\nsys.modules["_sayso"].answer = None',
      'print(x)',
      'print(2)',
    ]);
    expect(notebook.texts).toEqual(['', '', '1\n', '2\n']);
    await notebook.act(rerun(2));
    expect(notebook.runner.status('c3')).toMatchObject({
      state: 'stale',
      needsRestart: expect.stringContaining('restarted'),
    });
    await notebook.runner.restart();
    expect(ranIn(await notebook.act(rerun(2)))).toEqual(['c0', 'c2']);
  });

  test('in another language the named cells run, and those below that have run are marked', async () => {
    const notebook = await afterRunAll(CHAIN, { language: 'other' });
    expect(ranIn(await notebook.act(rerun(1)))).toEqual(['c1']);
    expect(notebook.states).toEqual(['fresh', 'fresh', 'stale', 'stale']);
    await notebook.runStale();
    notebook.change(remove(2));
    expect(notebook.states).toEqual(['fresh', 'fresh', 'stale']);
  });
});
