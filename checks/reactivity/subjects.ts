import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Cell } from '../../src/core/notebook/cell.ts';
import type { Output } from '../../src/core/notebook/output.ts';
import type { Surroundings } from '../../src/core/running/runner.ts';
import type { Run, Runner } from '../../src/core/running/types.ts';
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
  /** Brings every cell up to date after a restart. With a store, those above `cell` may be loaded. */
  catchUp?(cell: number): Promise<unknown>;
  /** Ends Sayso with its kernel, and starts it anew. */
  reopen?(): Promise<void>;
  cells(): readonly { readonly state: string; readonly shown: string }[];
  close(): Promise<void>;
}

/** What a start of Sayso has besides its kernel, and who hears of its runs. */
export interface Host {
  surroundings(): Surroundings;
  noteRun(run: Run, runner: Runner): void;
}

export async function openSayso(
  sources: readonly string[],
  folder: string,
  show: Show = shownBy,
  host?: Host,
): Promise<Subject> {
  const start = async (cells: readonly (string | Cell)[]) => {
    const kernels = await openKernels({ root: folder, python: PYTHON });
    const kernel = await kernels.forNotebook({ directory: folder, metadata: {} });
    const notebook = await LiveNotebook.open(kernel, cells, host?.surroundings());
    notebook.allowsUnforeseen = true;
    return { kernels, notebook };
  };
  let { kernels, notebook } = await start(sources);
  const count = async (running: Promise<Run>): Promise<number> => {
    const run = await running;
    host?.noteRun(run, notebook.runner);
    return run.ran.length;
  };
  const close = async (): Promise<void> => {
    await notebook.runner.finishStoring();
    notebook.runner.storeRuns();
    notebook.runner.dispose();
    await kernels.shutdown();
  };
  await count(notebook.runAll());
  return {
    async act(action) {
      const ran = await count(notebook.act(action));
      return action.do === 'move' ? count(notebook.runStale()) : ran;
    },
    get runner() {
      return notebook.runner;
    },
    async catchUp(cell) {
      // A loaded cell only shows its stored output. It takes cells that compute to show a wrong value.
      const { ids } = notebook;
      const loaded = host ? ids.slice(0, cell) : [];
      await count(notebook.run({ cellIds: loaded, stopOnError: false, loads: true }));
      await count(notebook.run({ cellIds: ids.slice(loaded.length), stopOnError: false }));
    },
    async reopen() {
      await close();
      ({ kernels, notebook } = await start(notebook.document.cells));
      await notebook.runner.recall();
    },
    runStale: () => count(notebook.runStale()),
    cells: () =>
      notebook.document.cells.map(({ id, outputs }) => ({
        state: notebook.runner.status(id).state,
        shown: show(outputs),
      })),
    close,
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
