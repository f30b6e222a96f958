import { messageOf } from '../errors.ts';
import type { NotebookDocument } from '../notebook/document.ts';
import { applyOperations, type Operation } from '../notebook/operations.ts';
import { askHelper } from '../python/helper.ts';
import type { Report } from '../report/report.ts';
import type { RanCell, Runner } from '../running/types.ts';
import { Signal, type Unsubscribe } from '../signal.ts';
import type { SecondKernel } from './second-kernels.ts';
import type { LeftOut, TryRequest, TryScript } from './types.ts';

/** A try has this long, and three times as long as its cells last took. */
const BASE_MS = 60_000;

export type TryState =
  /** `waiting`: for the notebook's kernel, which has to be idle to give copies. */
  | { readonly status: 'starting' | 'waiting' | 'copying' | 'done' | 'cancelled' }
  | { readonly status: 'running'; readonly name: string; readonly position: number; readonly count: number }
  /** `wish` can follow "It wanted to". It comes from the tried code, and so is only ever shown as text. */
  | { readonly status: 'stopped'; readonly name: string; readonly wish: string }
  | { readonly status: 'failed'; readonly reason: string };

export interface LiveNotebook {
  readonly document: NotebookDocument;
  readonly runner: Runner;
}

/** One run of a plan in a confined kernel. Nothing of it reaches the notebook, its kernel or its record. */
export class Try {
  readonly changed = new Signal();
  /** It never rejects. By then the second kernel has been told to end. */
  readonly done: Promise<void>;
  readonly request: TryRequest;
  state: TryState = { status: 'starting' };
  /** The cells of the plan that have run, each with the notebook's outputs as its `before`. */
  ran: readonly RanCell[] = [];
  report: Report = [];
  leftOut: readonly LeftOut[] = [];
  /** The cells that it runs, or has the values of. */
  restsOn: ReadonlySet<string> = new Set();
  /** Something that it rests on has changed in the notebook since, so a real run may give something else. */
  isOvertaken = false;
  #second: SecondKernel | undefined;
  #subscriptions: readonly Unsubscribe[] = [];

  constructor(live: LiveNotebook, request: TryRequest, second: Promise<SecondKernel>, baseMs = BASE_MS) {
    this.request = request;
    this.done = this.#work(live, request, second, baseMs)
      .catch((error) =>
        this.#setState({ status: 'failed', reason: this.#second?.kernel.info.note ?? messageOf(error) }),
      )
      .finally(() => this.#second?.dispose());
  }

  get isOver(): boolean {
    return ['done', 'cancelled', 'stopped', 'failed'].includes(this.state.status);
  }

  /** For one that is over too, once no one looks at it any more. */
  cancel(): void {
    this.#setState({ status: 'cancelled' });
    this.#second?.dispose();
    for (const unsubscribe of this.#subscriptions) unsubscribe();
  }

  /** The notebook's kernel is no longer the one that it was begun for. */
  loseKernel(): void {
    this.#setState({ status: 'failed', reason: "The try ended with the notebook's kernel." });
    this.#second?.dispose();
    this.#overtake();
  }

  #overtake(): void {
    if (this.isOvertaken) return;
    this.isOvertaken = true;
    this.changed.emit();
  }

  /** The first state that ends it stands. */
  #setState(state: TryState): void {
    if (this.isOver) return;
    this.state = state;
    this.changed.emit();
  }

  /** False once it has been cancelled. */
  #goOn(state: TryState): boolean {
    this.#setState(state);
    return !this.isOver;
  }

  async #work(live: LiveNotebook, request: TryRequest, starting: Promise<SecondKernel>, baseMs: number): Promise<void> {
    const second = await starting;
    this.#second = second;
    const script = await this.#copy(live, request, second.kernel.inputsPath);
    this.leftOut = script?.leftOut ?? [];
    if (!script || this.isOver) return;
    this.restsOn = script.restsOn;
    this.#follow(live, script);

    const ms = baseMs + 3 * script.cells.reduce((sum, { cell }) => sum + (live.runner.status(cell.id).lastMs ?? 0), 0);
    const timer = setTimeout(() => second.kernel.end(`The try took more than its ${Math.round(ms / 1000)} s.`), ms);
    try {
      second.kernel.watch();
      await askHelper(second.kernel, 'trying.receive', { path: script.hasInputs ? second.kernel.inputsPath : null });
      await this.#runAll(second, script, live.document, request);
    } finally {
      clearTimeout(timer);
    }
    this.#setState({ status: 'done' });
  }

  /** Again if the notebook has moved on meanwhile, as the copies may then be of two different moments. */
  async #copy({ document, runner }: LiveNotebook, request: TryRequest, path: string): Promise<TryScript | undefined> {
    while (this.#goOn({ status: runner.runs.length > 0 ? 'waiting' : 'copying' })) {
      const { notebook } = document;
      const script = runner.runs.length === 0 && (await runner.scriptForTry(request, path));
      if (script && runner.runs.length === 0 && document.notebook === notebook) return script;
      await Promise.allSettled(runner.runs.map(({ done }) => done));
    }
    return undefined;
  }

  async #runAll(
    { kernel, document, runner }: SecondKernel,
    { cells }: TryScript,
    live: NotebookDocument,
    { intent: { cellIds, stopOnError = true } }: TryRequest,
  ): Promise<void> {
    const names = new Map(cells.map(({ cell, name }) => [cell.id, name]));
    const own = cells.filter(({ role }) => role !== 'inputs');
    let hasFailed = false;
    for (const each of cells) {
      const { cell, role, name, baseline } = each;
      const position = own.indexOf(each) + 1;
      if (role === 'inputs' ? this.isOver : !this.#goOn({ status: 'running', name, position, count: own.length }))
        return;
      // It comes in as the notebook has it, and is then edited, so that its report is that of the real run.
      const { source = cell.source } = live.find(cell.id) ?? {};
      const operations: Operation[] = [
        { kind: 'insert', cell: { ...cell, source }, after: document.cells.at(-1)?.id ?? null },
      ];
      if (source !== cell.source) operations.push({ kind: 'update', cellId: cell.id, fields: { source: cell.source } });
      document.apply(operations, { kind: 'person' });
      // As in the real run, an error holds back either all of the named cells or none.
      if (cellIds.includes(cell.id) ? stopOnError && hasFailed : runner.status(cell.id).state === 'blocked') continue;

      runner.compareWith(cell.id, baseline);
      const permit = { sessionId: null, sources: new Map([[cell.id, cell.source]]), alsoRuns: () => false };
      const run = runner.start({ cellIds: [cell.id], only: true }, permit);
      const stopWaiting = runner.statusChanged.on(
        () => runner.status(cell.id).input && kernel.end('The code asked for input, which a try has no one to give.'),
      );
      await run.done.finally(stopWaiting);
      if (run.status === 'aborted') throw new Error(run.reason);
      hasFailed ||= run.status === 'error' && cellIds.includes(cell.id);
      const error = run.ran[0]?.outputs.findLast((output) => output.output_type === 'error');
      if (role === 'inputs' && error) throw new Error(`The copies could not be put in place: ${error.evalue}`);
      const wish = await askHelper(kernel, 'wishes.first', {});
      if (wish !== null) return this.#setState({ status: 'stopped', name, wish: String(wish).slice(0, 300) });
      if (role === 'inputs' || this.isOver) continue;
      this.ran = [...this.ran, ...run.ran.map((ran) => ({ ...ran, role: role === 'first' ? role : ran.role }))];
      // What it did to files was in its own temporary folder.
      this.report = runner
        .reportOn(this.ran)
        .map((row) => ({ ...row, name: names.get(row.cellId) ?? row.name, files: [] }));
    }
  }

  #follow({ document, runner }: LiveNotebook, { restsOn }: TryScript): void {
    const states = new Map([...restsOn].map((cellId) => [cellId, runner.status(cellId).state]));
    const overtake = (): void => this.#overtake();
    // Any cell above may come to define what the tried code reads. Scratch code comes after them all.
    const { intent, pending = [] } = this.request;
    const order = applyOperations(document.notebook, pending).notebook.cells.map(({ id }) => id);
    const below = new Set(intent.scratch ? [] : order.slice(order.findLastIndex((id) => restsOn.has(id)) + 1));
    const matters = (operation: Operation): boolean =>
      'cellId' in operation &&
      restsOn.has(operation.cellId) &&
      (operation.kind !== 'update' || 'source' in operation.fields);
    this.#subscriptions = [
      document.changed.on(({ operations }) => operations.some(matters) && overtake()),
      document.resultChanged.on((cellId) => !below.has(cellId) && overtake()),
      runner.statusChanged.on(
        (cellIds) => cellIds.some((id) => states.has(id) && states.get(id) !== runner.status(id).state) && overtake(),
      ),
    ];
  }
}
