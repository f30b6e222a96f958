import { cellNotFound, notebookNotFound, SaysoError } from '../errors.ts';
import type { JsonObject } from '../json.ts';
import { type Access, cellAccess, isHidden, notebookAccess } from '../notebook/access.ts';
import type { Cell } from '../notebook/cell.ts';
import { lineHashes, linesOfOutput } from '../notebook/lines.ts';
import type { Output } from '../notebook/output.ts';
import type { Report } from '../report/report.ts';
import type { Thread } from '../review/thread.ts';
import { visibleThreads } from '../review/visible.ts';
import { asShown } from '../running/as-shown.ts';
import { type Scratch, withScratch } from '../running/scratch.ts';
import type { CellState, CellStatus, RanCell, Variable } from '../running/types.ts';
import { describeEffects } from '../running/wording.ts';
import type { Focus } from '../session/open-pages.ts';
import { savedWidgets } from '../widgets/saved.ts';
import type { WidgetModels } from '../widgets/state.ts';
import type { OpenNotebook } from '../workspace.ts';
import { onlyReadable, withoutHiddenCode } from './hidden-code.ts';
import { hasBeenHidden } from './hidden-lines.ts';
import { spelledIn } from './hidden-paths.ts';
import { withoutHiddenValues } from './hidden-values.ts';
import { textOf } from './outputs.ts';
import { withWidgetRead } from './widget-text.ts';

/** A kernel answers only between cells, and a cell can take hours. */
const BUSY_MS = 15_000;

interface View {
  readonly all: readonly Cell[];
  readonly visible: readonly Cell[];
  /** Absent where no code is hidden, and none has been. */
  readonly redact?: (output: Output) => Output;
  readonly hiddenLines?: readonly number[];
  /** Absent where any path may be named. */
  readonly mayName?: (path: string) => boolean;
  /** The files that have made cells stale, each with whether it may be named. */
  readonly causes: Map<string, boolean>;
}

/** A notebook as an agent may see it: nothing here writes, and hidden cells don't exist. */
export class NotebookReader {
  /** As it was when the agent asked. It may be hidden and renamed before the agent has its answer. */
  readonly path: string;
  /** By cell id, the hash of the output that this agent last got by running the cell. */
  readonly sent: Map<string, string>;
  readonly #notebook: OpenNotebook;
  readonly #focus: () => Focus | null;
  #lastView: View | undefined;

  constructor(notebook: OpenNotebook, focus: () => Focus | null, sent = new Map<string, string>()) {
    this.sent = sent;
    this.path = notebook.path;
    this.#notebook = notebook;
    this.#focus = focus;
  }

  get language(): string {
    return this.#notebook.kernel.info.language;
  }

  get cells(): readonly Cell[] {
    return this.#view().visible;
  }

  /** Words that came from running code may then be a hidden cell's. */
  get hidesCode(): boolean {
    return this.#view().redact !== undefined;
  }

  /** Also where all that has been hidden is markdown, which no output quotes. */
  get hidesText(): boolean {
    return this.hidesCode || this.#notebook.levels.hiddenCellIds.length > 0;
  }

  get threads(): readonly Thread[] {
    return visibleThreads(this.#notebook);
  }

  get summary(): JsonObject {
    const [{ path }, { dirty, document, problem }] = [this, this.#notebook];
    const revision = `rev_${document.revision}`;
    return {
      path,
      name: path.split('/').at(-1),
      dirty,
      revision,
      cellCount: this.cells.length,
      problem: problem ?? undefined,
    };
  }

  get kernel(): JsonObject {
    const { id, label, language, status, note } = this.#notebook.kernel.info;
    const name = id.replace(/^\w+:/, '');
    return { name, displayName: label, language, status, note: status === 'dead' ? this.lastWords(note) : note };
  }

  get focus(): Focus | null {
    const focus = this.#focus();
    return focus && this.find(focus.cellId) ? focus : null;
  }

  find(cellId: string): Cell | undefined {
    const cell = this.#document().find(cellId);
    return cell && !isHidden(cell) ? cell : undefined;
  }

  get(cellId: string): Cell {
    const cell = this.find(cellId);
    if (!cell) throw cellNotFound(cellId, this.path);
    return cell;
  }

  indexOf(cellId: string): number {
    const { visible, redact } = this.#view();
    return redact ? visible.findIndex(({ id }) => id === cellId) : this.#document().indexOf(cellId);
  }

  name(cellId: string): string {
    return this.#notebook.runner.name(cellId);
  }

  access(cell: Cell): Access {
    return notebookAccess(this.#document().metadata) === 'read' ? 'read' : cellAccess(cell);
  }

  /** The cell's state, with the cell or file that caused it, what holds it back, and what it did outside the kernel. */
  state(
    cellId: string,
  ): JsonObject & { readonly state: CellState; readonly file?: string; readonly waitsForInput?: true } {
    const { state, cause, hold, needsRestart, input, did } = this.#notebook.runner.status(cellId);
    const file = cause?.file;
    return {
      state,
      causedBy: cause?.cellId && this.find(cause.cellId)?.id,
      file: file !== undefined && this.#mayNameCause(file) ? file : undefined,
      hold,
      did: this.#wordDeeds(did),
      needsRestart: needsRestart && (this.#view().redact ? 'Only a restart undoes an earlier run.' : needsRestart),
      waitsForInput: input && true,
    };
  }

  /** The ids of the cells that are stale or blocked. */
  outOfDate(): string[] {
    const { runner } = this.#notebook;
    return this.cells.map(({ id }) => id).filter((id) => ['stale', 'blocked'].includes(runner.status(id).state));
  }

  /** The id of the cell that waits for input. */
  asking(): string | undefined {
    return this.cells.find(({ id }) => this.#notebook.runner.status(id).input)?.id;
  }

  /** Such as "wrote clean.parquet, used the network". */
  did(cellId: string): string | undefined {
    return this.#wordDeeds(this.#notebook.runner.status(cellId).did);
  }

  /** What these runs did, of that which an agent may know. */
  report(ran: readonly RanCell[], scratch?: Scratch): Report {
    return this.visibleIn(this.#notebook.runner.reportOn(ran), scratch?.intent.cellIds);
  }

  /**
   * `ownIds` are the agent's cells that are in no notebook. For a run in another kernel, `sourcesOf` gives the cells that
   * may have had a part in a cell's values there.
   */
  visibleIn(whole: Report, ownIds: readonly string[] = [], sourcesOf = (cellId: string) => [cellId]): Report {
    const { runner, document } = this.#notebook;
    const report = whole.filter(({ cellId }) => this.find(cellId) || ownIds.includes(cellId));
    const { mayName } = this.#view();
    if (!mayName) return report;
    const authorsOf = runner.authors();
    const isOpen = (cellId: string) =>
      ownIds.includes(cellId) || (this.find(cellId) !== undefined && !hasBeenHidden(document, cellId));
    const mayTell = (cellId: string, name: string) =>
      [...sourcesOf(cellId), ...authorsOf(name)].every(isOpen) && mayName(name);
    return report.map((cell) => withoutHiddenValues(cell, mayTell, mayName));
  }

  /** Every output on its way to an agent passes through here. */
  outputs({ outputs }: Pick<Cell, 'outputs'>): readonly Output[] {
    const { redact } = this.#view();
    const read = asShown(outputs).map((output) => withWidgetRead(output, (id) => this.#modelsWith(id)));
    return redact ? read.map(redact) : read;
  }

  /** The same for a scratch cell, whose own lines may be quoted. */
  outputsOf(scratch: Scratch): readonly Output[] {
    const [{ outputs }, { visible, hiddenLines }] = [scratch.flush(), this.#view()];
    return hiddenLines ? outputs.map(withoutHiddenCode(hiddenLines, withScratch(visible, scratch))) : outputs;
  }

  /** Text that the person has selected in a cell. It may be from an output that quotes hidden code. */
  selection(cell: Cell, text: string): string {
    if (!this.#view().redact) return text;
    const outputs = this.outputs(cell).flatMap((output) => [textOf(output), ...linesOfOutput(output)]);
    return onlyReadable(text, [cell.source, ...outputs].join('\n'));
  }

  /** What a kernel said as it died may have come from any cell, so with hidden ones only Sayso's first line is told. */
  lastWords(text: string | undefined): string | undefined {
    return this.#view().redact ? text?.split('\n')[0] : text;
  }

  async variables(names?: readonly string[]): Promise<readonly Variable[]> {
    const { runner, document } = this.#notebook;
    const ranVisibleCode = (cellId: string): boolean =>
      this.find(cellId) !== undefined &&
      !(hasBeenHidden(document, cellId) && ['edited', 'queued'].includes(runner.status(cellId).state));
    const variables = await new Promise<readonly Variable[]>((resolve, reject) => {
      const message = 'The kernel is busy with a cell. Ask again once that has run.';
      const timer = setTimeout(() => reject(new SaysoError('KERNEL_UNAVAILABLE', message)), BUSY_MS);
      runner
        .variables(names)
        .then(resolve, reject)
        .finally(() => clearTimeout(timer));
    });
    if (!this.#view().redact) return variables;
    // One that no cell accounts for may be left from a hidden cell that has gone.
    return variables.filter(({ cellIds }) => cellIds.length > 0 && cellIds.every(ranVisibleCode));
  }

  /** Any cell can write into a widget, so with hidden code none is read. */
  #modelsWith(modelId: string): WidgetModels['models'] {
    if (this.hidesCode) return new Map();
    const live = this.#notebook.kernel.widgets?.models;
    return live?.has(modelId) ? live : savedWidgets(this.#document().metadata).models;
  }

  #wordDeeds(did: CellStatus['did']): string | undefined {
    return did && describeEffects(did, this.#view().mayName).join(', ');
  }

  #mayNameCause(file: string): boolean {
    const { visible, mayName, causes } = this.#view();
    if (!mayName) return true;
    const hasRead = ({ id }: Cell): boolean => {
      const { cause } = this.#notebook.runner.status(id);
      return cause?.file === file && cause.cellId === undefined;
    };
    if (!causes.has(file)) causes.set(file, mayName(file) && visible.some(hasRead));
    return causes.get(file) === true;
  }

  /** The person may hide the whole notebook while a call is under way. */
  #document(): OpenNotebook['document'] {
    const { document } = this.#notebook;
    if (notebookAccess(document.metadata) === 'none') throw notebookNotFound(this.path);
    return document;
  }

  #view(): View {
    const all = this.#document().cells;
    if (this.#lastView?.all === all) return this.#lastView;
    const hidden = all.filter(isHidden);
    const visible = hidden.length > 0 ? all.filter((cell) => !isHidden(cell)) : all;
    const lines = [...this.#notebook.levels.hiddenLines, ...lineHashes(hidden)];
    const hidesCode = hidden.length > 0 || lines.length > 0;
    this.#lastView = {
      all,
      visible,
      causes: new Map(),
      ...(hidesCode && { hiddenLines: lines, redact: withoutHiddenCode(lines, visible), mayName: spelledIn(visible) }),
    };
    return this.#lastView;
  }
}
