import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Output } from '../../src/core/notebook/output.ts';
import type { Runner } from '../../src/core/running/types.ts';
import { openKernels } from '../../src/kernels/index.ts';
import { PYTHON } from '../python.ts';
import driver from './ipyflow_driver.py?raw';
import { type Action, LiveNotebook, sourcesAfter } from './live-notebook.ts';
import { type Show, shownBy } from './reference.ts';

/** A notebook in some tool's care, after a run of all its cells. */
export interface Subject {
  /** Gives the number of cells that it ran. */
  act(action: Action): Promise<number>;
  /** Only Sayso is tried with changes outside its cells. */
  readonly runner?: Runner;
  runStale?(): Promise<number>;
  runAll?(): Promise<unknown>;
  cells(): readonly { readonly state: string; readonly shown: string }[];
  close(): Promise<void>;
}

export async function openSayso(sources: readonly string[], folder: string, show: Show = shownBy): Promise<Subject> {
  const kernels = await openKernels({ root: folder, python: PYTHON });
  const notebook = await LiveNotebook.open(await kernels.forNotebook({ directory: folder, metadata: {} }), sources);
  const { document, runner } = notebook;
  notebook.allowsUnforeseen = true;
  await notebook.runAll();
  return {
    async act(action) {
      const run = await notebook.act(action);
      return (action.do === 'move' ? await notebook.runStale() : run).ran.length;
    },
    runner,
    runAll: () => notebook.runAll(),
    runStale: async () => (await notebook.runStale()).ran.length,
    cells: () => document.cells.map(({ id, outputs }) => ({ state: runner.status(id).state, shown: show(outputs) })),
    async close() {
      runner.dispose();
      await kernels.shutdown();
    },
  };
}

/** `python` has ipyflow, and the same libraries as the tests' Python. */
export async function openIpyflow(start: readonly string[], folder: string, python: string): Promise<Subject> {
  const child = spawn(python, ['-c', driver], { cwd: folder, stdio: ['pipe', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const outputs: Record<string, Output[]> = {};
  let sources = start;
  let ids: readonly string[] = start.map((_, index) => `c${index}`);
  let behind: string[] = [];

  const run = async (request: { start: readonly string[]; deleted: string[]; moved: boolean }) => {
    child.stdin.write(`${JSON.stringify({ ...request, cells: ids.map((id, index) => [id, sources[index]]) })}\n`);
    const { done, value } = await lines.next();
    if (done) throw new Error(`ipyflow stopped answering. Is it installed in ${python}?`);
    const answer: { outputs: typeof outputs; behind: string[] } = JSON.parse(value);
    Object.assign(outputs, answer.outputs);
    behind = answer.behind;
    return Object.keys(answer.outputs).length;
  };
  await run({ start: ids, deleted: [], moved: false });
  return {
    act(action) {
      const id = action.do === 'insert' ? crypto.randomUUID() : (ids[action.cell] ?? '');
      sources = sourcesAfter(sources, action);
      ids = sourcesAfter(ids, 'source' in action ? { ...action, source: id } : action);
      const [deleted, moved] = [action.do === 'delete', action.do === 'move'];
      return run({ start: deleted || moved ? [] : [id], deleted: deleted ? [id] : [], moved });
    },
    cells: () =>
      ids.map((id) => ({ state: behind.includes(id) ? 'stale' : 'fresh', shown: shownBy(outputs[id] ?? []) })),
    async close() {
      child.stdin.end();
      await exited;
    },
  };
}
