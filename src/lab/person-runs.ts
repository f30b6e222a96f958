import { Notification } from '@jupyterlab/apputils';
import { type INotebookCellExecutor, runCell } from '@jupyterlab/notebook';
import type { ExecutionResult } from '../core/kernel.ts';
import { rerunsDependents } from '../core/notebook/cell.ts';
import type { Run } from '../core/running/types.ts';
import type { Cards } from '../core/session/cards.ts';
import { type PersonRun, promptFor, type RunPrompt, runForPerson } from '../core/session/person-run.ts';
import { Signal } from '../core/signal.ts';
import type { RunAnswer } from '../ui/card/RunPromptDialog.tsx';
import { holds } from './jupyter.ts';
import { CHANGED, resultOf } from './kernel/result.ts';
import { ensureKernel } from './kernel/unstarted.ts';
import type { LabNotebook } from './notebook/notebook.ts';
import type { LabWorkspace } from './workspace/workspace.ts';

/** `code` is what the cell held when the person gave the command, and so what they said yes to. */
type CellOptions = INotebookCellExecutor.IRunCellOptions & { readonly code: string };
/** For each cell of a command, what JupyterLab expects of its executor. */
type Outcomes = Promise<boolean>[];

export interface Question {
  readonly path: string;
  readonly prompt: RunPrompt;
  /** Null is Cancel. */
  answer(yes: RunAnswer | null): void;
}

/** The person's own runs. Unless the notebook re-runs dependents, JupyterLab runs them as ever, and Sayso looks on. */
export class PersonRuns {
  /** The question that is being asked, if any. */
  question: Question | undefined;
  readonly asked = new Signal();
  readonly #workspace: LabWorkspace;
  readonly #cards: Cards;
  #command: { readonly cells: CellOptions[]; readonly outcomes: Promise<Outcomes> } | undefined;

  constructor(workspace: LabWorkspace, cards: Cards) {
    this.#workspace = workspace;
    this.#cards = cards;
  }

  /** JupyterLab hands over the cells of a command one by one, but without a pause. One question covers them all. */
  async add(given: INotebookCellExecutor.IRunCellOptions): Promise<boolean> {
    const options = { ...given, code: given.cell.model.sharedModel.getSource() };
    if (this.#command?.cells[0]?.notebook !== options.notebook) {
      const cells: CellOptions[] = [];
      const outcomes = Promise.resolve().then(() => {
        this.#command = undefined;
        return this.#runCommand(options, cells);
      });
      this.#command = { cells, outcomes };
    }
    const { cells, outcomes } = this.#command;
    const index = cells.push(options) - 1;
    return (await outcomes)[index] ?? false;
  }

  /** Through the runner, with what must run first. Undefined where the person thought better of it. */
  async run(notebook: LabNotebook, wish: PersonRun): Promise<Run | undefined> {
    const outcome = runForPerson(notebook, wish, this.#cards);
    if ('run' in outcome) return outcome.run;
    const yes = await this.#ask(notebook, outcome.prompt);
    return yes ? this.run(notebook, { ...wish, ...yes }) : undefined;
  }

  async #runCommand(
    { notebook: model, sessionContext, sessionDialogs }: CellOptions,
    all: CellOptions[],
  ): Promise<Outcomes> {
    const notebook = await this.#workspace.ofModel(model);
    if (notebook && sessionContext) {
      await ensureKernel(sessionContext, sessionDialogs);
      if (sessionContext.hasNoKernel) return all.map(async () => true);
    }
    const cells = all.filter(isAsGiven);
    const outcomesOf = (each: (options: CellOptions) => Promise<boolean>): Outcomes =>
      all.map(async (options) => !options.cell.isDisposed && cells.includes(options) && each(options));
    // JupyterLab has its own words for a kernel that can't take a cell.
    if (!notebook || !sessionContext?.session?.kernel || sessionContext.pendingInput) return outcomesOf(runCell);

    const only = !rerunsDependents(notebook.document.metadata);
    const wish = { cells: cells.map(({ cell }) => cell.model.id), sweep: cells.length > 1, only };
    const prompt = promptFor(notebook, wish, this.#cards);
    if (only && !prompt?.waiting.length) {
      const goesAhead = !prompt || (await this.#ask(notebook, prompt));
      return goesAhead ? outcomesOf((options) => runAsEver(notebook, options)) : [];
    }
    const run = await this.run(notebook, wish);
    return run ? outcomesOf((options) => report(run, options)) : [];
  }

  #ask({ path }: LabNotebook, prompt: RunPrompt): Promise<Parameters<Question['answer']>[0]> {
    this.question?.answer(null);
    return new Promise((resolve) => {
      const answer: Question['answer'] = (yes) => {
        this.question = undefined;
        this.asked.emit();
        resolve(yes);
      };
      this.question = { path, prompt, answer };
      this.asked.emit();
    });
  }
}

/** A cell can wait for a kernel, an answer or an agent's run, and be edited meanwhile. Says so if it has been. */
function isAsGiven({ cell, code }: CellOptions): boolean {
  if (holds(cell, code)) return true;
  if (!cell.isDisposed) Notification.warning(CHANGED.reason, { autoClose: 8000 });
  return false;
}

/** Resolves with the cell, and doesn't wait for the helper's report on it. */
function runAsEver({ runner, kernel, mirror }: LabNotebook, options: CellOptions): Promise<boolean> {
  const cellId = options.cell.model.id;
  return new Promise((resolve) => {
    let running: Promise<boolean> | undefined;
    const send = async (): Promise<ExecutionResult> => {
      if (!running && !isAsGiven(options)) return CHANGED;
      running ??= kernel.send(options);
      resolve(running);
      const result = await resultOf(running);
      mirror.readRun(cellId);
      return result;
    };
    // No fault of Sayso's may keep the person's cell from running.
    void runner
      .witness(cellId, send)
      .catch((error: unknown) => {
        console.error("Sayso can't follow this run.", error);
        return send();
      })
      .then(() => resolve(false));
  });
}

/** Other extensions listen for these two events. */
async function report(run: Run, { cell, onCellExecutionScheduled, onCellExecuted }: CellOptions): Promise<boolean> {
  const { id } = cell.model;
  onCellExecutionScheduled({ cell });
  await run.done;
  const success = run.ran.findLast(({ cellId }) => cellId === id)?.status === 'ok';
  if (!cell.isDisposed) onCellExecuted({ cell, success });
  return success;
}
