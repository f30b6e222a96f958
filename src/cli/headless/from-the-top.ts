// One run of a notebook in a new kernel: each cell once, in order.

import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../core/errors.ts';
import { type Cell, runsOnlyByHand } from '../../core/notebook/cell.ts';
import type { RanCell, Run, Runner } from '../../core/running/types.ts';
import { answer } from './answers.ts';
import type { HeadlessNotebook } from './notebook.ts';
import { Progress } from './progress.ts';
import { note } from './terminal.ts';
import { type CellLabel, mention } from './wording.ts';

/** Time for an interrupted cell to tidy up, before its kernel is ended. */
const INTERRUPT_MS = 2000;
/** Deno may say that it is idle before it has sent a cell's value. */
const LATE_OUTPUT_MS = 200;

/** Why a run did not get to its end. */
export interface Halt {
  readonly kind: 'error' | 'agent-code' | 'input' | 'kernel' | 'signal';
  readonly cell: CellLabel;
  readonly message: string;
  readonly traceback?: readonly string[];
}

export interface Outcome {
  readonly ran: readonly (RanCell & { readonly label: CellLabel })[];
  /** Those marked "run only by hand". */
  readonly skipped: readonly CellLabel[];
  readonly halt?: Halt;
  /** The cells that the halt kept from running. */
  readonly unreached: readonly CellLabel[];
}

interface Terms {
  readonly stopping: AbortSignal;
  /** Whether the run goes on after this failure. It always does after a cell tagged `raises-exception`. */
  forgives?(failed: RanCell): boolean;
}

export class FromTheTop {
  readonly #notebook: HeadlessNotebook;
  readonly #terms: Terms;
  readonly #progress = new Progress(() => this.#describe());
  readonly #ran: RanCell[] = [];
  #runner: Runner | undefined;
  #cells: readonly Cell[] = [];
  #run: Run | undefined;
  /** Withdraws the question that a cell is asking. */
  #asking: AbortController | undefined;
  #isUnanswered = false;

  constructor(notebook: HeadlessNotebook, terms: Terms) {
    this.#notebook = notebook;
    this.#terms = terms;
  }

  /** Throws if the kernel can't start. Call `end` afterwards in any case. */
  async run(): Promise<Outcome> {
    const { name, document, consent, kernel } = this.#notebook;
    // As in Jupyter, an empty cell gets no count.
    const code = document.cells.filter(({ type, source, outputs }) => type === 'code' && (source.trim() || outputs[0]));
    const wanted = code.filter((cell) => !runsOnlyByHand(cell));
    const held = wanted.find((cell) => consent.replacedBy(cell) !== undefined);
    this.#cells = held ? wanted.slice(0, wanted.indexOf(held)) : wanted;
    const standIn = kernel.info.note;

    const stop = () => this.#stop();
    this.#terms.stopping.addEventListener('abort', stop);
    this.#progress.show();
    let halt: Halt | undefined;
    try {
      await this.#start();
      this.#progress.hide();
      if (standIn) note(`${name}: ${standIn}`);
      this.#progress.show();
      halt = await this.#runCells();
      if (kernel.info.language !== 'python') await sleep(LATE_OUTPUT_MS);
    } finally {
      this.#terms.stopping.removeEventListener('abort', stop);
      this.#asking?.abort();
      this.#progress.hide();
    }
    if (held) halt ??= this.#halt('agent-code', held.id);

    const ran = new Set(this.#ran.map(({ cellId }) => cellId));
    const label = ({ id }: Cell) => this.#label(id);
    return {
      ran: this.#ran.map((each) => ({ ...each, label: this.#label(each.cellId) })),
      skipped: code.filter(runsOnlyByHand).map(label),
      halt,
      unreached: wanted.filter(({ id }) => !ran.has(id)).map(label),
    };
  }

  /** The record has this run at once, and the kernel is gone when it resolves. */
  end(): Promise<void> {
    this.#runner?.dispose();
    return this.#notebook.kernel.shutdown();
  }

  async #start(): Promise<void> {
    const { name, kernel, loadRunner } = this.#notebook;
    const { stopping } = this.#terms;
    const starting = (this.#cells.length > 0 && !stopping.aborted ? kernel.start() : Promise.resolve()).catch(
      (error: unknown) => {
        if (!stopping.aborted) throw new Error(`${name} can't be run. ${messageOf(error)}`);
      },
    );
    const [runner] = await Promise.all([loadRunner(), starting]);
    this.#runner = runner;
    runner.statusChanged.on((cellIds) => {
      const cellId = cellIds.find((id) => runner.status(id).input);
      if (cellId !== undefined && !this.#asking && !this.#isUnanswered) void this.#ask(runner, cellId);
    });
  }

  async #runCells(): Promise<Halt | undefined> {
    const { stopping, forgives } = this.#terms;
    for (let left = this.#cells; left[0] && this.#runner; left = this.#cells.slice(this.#ran.length)) {
      if (stopping.aborted) return this.#halt('signal', left[0].id);
      const sources = new Map(left.map(({ id, source }) => [id, source]));
      const permit = { sessionId: null, sources, alsoRuns: () => false };
      const run = this.#runner.start({ cellIds: [...sources.keys()], only: true }, permit);
      this.#run = run;
      // Its `reason` says the same.
      await run.done.catch(() => {});
      this.#run = undefined;
      this.#ran.push(...run.ran);
      if (run.status === 'ok') return undefined;

      const last = run.ran.at(-1);
      const cellId = (last?.status === 'ok' && left[run.ran.length]?.id) || (last?.cellId ?? left[0].id);
      if (stopping.aborted) return this.#halt('signal', cellId);
      if (this.#isUnanswered) return this.#halt('input', last?.cellId ?? cellId);
      if (run.status === 'aborted' || !last) return this.#halt('kernel', cellId, run.reason);
      if (!forgives?.(last)) return this.#failure(last);
    }
    return undefined;
  }

  #stop(): void {
    const { kernel } = this.#notebook;
    const run = this.#run;
    this.#asking?.abort();
    const timer = setTimeout(() => void kernel.shutdown(), run ? INTERRUPT_MS : 0);
    // If the interrupt doesn't get through, the timer ends the run.
    void Promise.allSettled([run?.cancel(), run?.done]).then(() => run && clearTimeout(timer));
  }

  async #ask(runner: Runner, cellId: string): Promise<void> {
    const question = runner.status(cellId).input;
    if (!question) return;
    this.#asking = new AbortController();
    this.#progress.hide();
    const text = await answer(question, this.#asking.signal);
    if (this.#asking.signal.aborted) return;
    this.#asking = undefined;
    this.#progress.show();
    this.#isUnanswered = text === undefined;
    if (text === undefined) this.#stop();
    else runner.answerInput(text);
  }

  #failure({ cellId, outputs }: RanCell): Halt {
    const error = outputs.findLast((output) => output.output_type === 'error');
    if (!error) return this.#halt('error', cellId);
    return { ...this.#halt('error', cellId, `${error.ename}: ${error.evalue}`), traceback: error.traceback };
  }

  #halt(kind: Halt['kind'], cellId: string, detail = ''): Halt {
    const cell = this.#label(cellId);
    const where = mention(cell);
    const messages: Record<Halt['kind'], string> = {
      error: `Failed in ${where}.`,
      'agent-code': `Stopped before ${where}: an agent wrote its code, and no one has allowed it. To allow it, run that cell in Sayso.`,
      input: `Stopped in ${where}: it asks for input, and standard input has no answer.`,
      kernel: `Stopped in ${where}.`,
      signal: `Interrupted at ${where}.`,
    };
    return { kind, cell, message: `${messages[kind]} ${detail}`.trim() };
  }

  #label(cellId: string): CellLabel {
    return { cellId, index: this.#notebook.document.indexOf(cellId), name: this.#runner?.name(cellId) ?? '' };
  }

  #describe(): string {
    const { name, kernel } = this.#notebook;
    const done = this.#ran.length + (this.#run?.ran.length ?? 0);
    const cell = this.#cells[done];
    if (!this.#runner || !cell) return `${name}: ${this.#runner ? 'finishing' : `starting ${kernel.info.label}`}`;
    const seconds = Math.floor((Date.now() - (this.#runner.status(cell.id).startedAt ?? Date.now())) / 1000);
    const where = mention(this.#label(cell.id));
    return `[${done + 1}/${this.#cells.length}] ${name}: ${where}${seconds > 0 ? `, ${seconds} s` : ''}`;
  }
}
