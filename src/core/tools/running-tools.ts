import { z } from 'zod';
import { SaysoError } from '../errors.ts';
import { Scratch } from '../running/scratch.ts';
import type { Run } from '../running/types.ts';
import { checkSize } from '../session/agent-edits.ts';
import type { NotebookReader } from './notebook-reader.ts';
import { type Selector, select } from './paging.ts';
import { reportRun } from './run-report.ts';
import { reportScratch } from './scratch-report.ts';
import { defineTool, notebookPath, type Reply, waitSeconds } from './tool.ts';

const runCells = defineTool({
  name: 'run_cells',
  title: 'Run cells',
  description:
    'Runs cells in notebook order. What they need runs first and their dependents after, so name only those that you care about. ' +
    'Returns a row for each cell that ran (same: true if its output is as before), and plots as images. ' +
    'Always read effects: what changed, with warnings such as lost rows or new missing values. ' +
    'Like any change, it may wait for the person, who can deny it with a reason.',
  input: {
    notebookPath,
    cellIds: z.array(z.string()).min(1).optional().describe("With no ids and no range: the person's active cell."),
    startIndex: z.int().min(0).optional().describe('Alone: from there to the end.'),
    endIndex: z.int().min(0).optional().describe('Exclusive. Alone: from the top to there.'),
    restart: z
      .boolean()
      .default(false)
      .describe('Restarts the kernel first. With no ids and no range, runs all cells.'),
    stopOnError: z.boolean().default(true),
    waitSeconds,
  },
  async handle({ notebookPath, restart, stopOnError, waitSeconds, ...selector }, reader) {
    const notebook = await reader.notebook(notebookPath);
    const wish = {
      edits: [],
      runIds: cellsToRun(notebook, selector, restart),
      restarts: restart || undefined,
      stopOnError,
      waitSeconds,
    };
    return {
      kind: 'cells',
      path: notebook.path,
      ...wish,
      reply: ({ run }) => report(notebook, run, 'Nothing ran: there is no code cell among these.'),
    };
  },
});

const evaluate = defineTool({
  name: 'evaluate',
  title: 'Evaluate code',
  description:
    "Runs code with the notebook's variables, to inspect data or try an idea. Cells that it needs run first. " +
    'It leaves no cell and no name, so each call stands alone. Files that it writes stay.',
  input: { notebookPath, source: z.string().regex(/\S/, 'empty'), waitSeconds },
  async handle({ notebookPath, source, waitSeconds }, reader) {
    const notebook = await reader.notebook(notebookPath);
    checkSize(source);
    const wish = { edits: [], runIds: [], scratch: new Scratch(source), waitSeconds };
    return { kind: 'cells', path: notebook.path, ...wish, reply: ({ run }) => report(notebook, run, NO_RUN) };
  },
});

const NO_RUN = 'You have no run. A call that timed out before its yes was withdrawn, so make it again.';

const wait = defineTool({
  name: 'wait',
  title: 'Wait for the run',
  description:
    'Waits for your last run, and returns its results. Use it after status "running", or after a call timed out.',
  input: { notebookPath, waitSeconds },
  readOnly: true,
  async handle({ notebookPath, waitSeconds }, reader) {
    const notebook = await (reader.notebookOfLastRun() ?? reader.notebook(notebookPath));
    return { kind: 'wait', waitSeconds, reply: ({ run }) => report(notebook, run, NO_RUN, true) };
  },
});

const DONE = {
  interrupt: 'The kernel was asked to stop what it was running.',
  restart: 'The kernel is new and has no variables. Running a cell also runs those that it needs.',
};

const kernelAction = defineTool({
  name: 'kernel_action',
  title: 'Interrupt or restart the kernel',
  description:
    'Interrupts the kernel, or restarts it, which loses every variable. ' +
    'To restart and run all, call jupyter_run_cells with restart.',
  input: { notebookPath, action: z.enum(['interrupt', 'restart']) },
  async handle({ notebookPath, action }, reader) {
    const notebook = await reader.notebook(notebookPath);
    return {
      kind: 'kernel',
      path: notebook.path,
      action,
      reply: () => ({
        payload: { action, notebookPath: notebook.path, kernel: notebook.kernel, message: DONE[action] },
      }),
    };
  },
});

const proposePlan = defineTool({
  name: 'propose_plan',
  title: 'Propose a plan',
  description:
    'Ends your planning, as after PLAN_MODE: shows the person a plan, and waits. They start it, and you carry it out at once; ' +
    'or they ask you to keep planning, often with a reason.',
  input: { plan: z.string().min(1).max(50_000).describe('Markdown: a numbered list of steps.') },
  handle: ({ plan }) => ({
    kind: 'plan',
    markdown: plan,
    denied: () => ({ answer: 'keep_planning' }),
    reply: () => ({ payload: { answer: 'start', next: 'The person agreed. Carry out the plan now.' } }),
  }),
});

export const RUNNING_TOOLS = [runCells, evaluate, wait, kernelAction, proposePlan];

function report(notebook: NotebookReader, run: Run | null, ifNone: string, again = false): Reply {
  const reply = run?.intent.scratch
    ? reportScratch(notebook, run, run.intent.scratch)
    : reportRun(notebook, run, { again });
  return {
    ...reply,
    payload: { status: reply.status, notebook: notebook.summary, ...reply.payload, ...(!run && { next: ifNone }) },
  };
}

function cellsToRun(notebook: NotebookReader, selector: Selector, restart: boolean): string[] {
  const hasRange = (selector.startIndex ?? selector.endIndex) !== undefined;
  if (hasRange && selector.cellIds) throw new SaysoError('INVALID_ARGUMENT', 'cellIds: give either these or a range.');
  if (hasRange || selector.cellIds) return select(notebook, selector).map(({ cell }) => cell.id);
  // A read-only cell can't be named, and runs only if another needs it.
  if (restart)
    return notebook.cells
      .filter((cell) => cell.type === 'code' && notebook.access(cell) === 'write')
      .map(({ id }) => id);
  if (notebook.focus) return [notebook.focus.cellId];
  throw new SaysoError('INVALID_ARGUMENT', 'cellIds: missing, and the person has no active cell.');
}
