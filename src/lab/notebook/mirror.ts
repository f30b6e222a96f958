import type { CellChange, ISharedCell, ISharedNotebook, NotebookChange, YCodeCell } from '@jupyter/ydoc';
import type { CodeCellModel } from '@jupyterlab/cells';
import type { INotebookModel } from '@jupyterlab/notebook';
import { sameJson } from '../../core/json.ts';
import { cellAccess, protectedAs } from '../../core/notebook/access.ts';
import type { Author } from '../../core/notebook/authorship.ts';
import { type Cell, type CellResult, type Notebook, withSetting } from '../../core/notebook/cell.ts';
import { compareCells, operationsBetween } from '../../core/notebook/compare.ts';
import { NotebookDocument, type Transaction } from '../../core/notebook/document.ts';
import type { Operation } from '../../core/notebook/operations.ts';
import { RememberedLevels } from '../../core/record/levels.ts';
import type { NotebookRecord } from '../../core/record/notebook-record.ts';
import { Signal } from '../../core/signal.ts';
import { withInherited } from './heirs.ts';
import { noteTrust, readCellMetadata, readNotebookMetadata, readSharedCell, writeOperation } from './shared-model.ts';

/** The author of all that comes from the shared model, and so needn't be written back to it. */
const IN_JUPYTER: Author = { kind: 'person' };

/**
 * Keeps the core's document and JupyterLab's shared model the same. Each keystroke is in the document in the same
 * instant, so the gate never checks an old text. Outputs can change very often, and are read only on demand.
 * An access level that the model loses is put back in it, so that JupyterLab's own copies of cells and files have it.
 */
export class Mirror {
  readonly document: NotebookDocument;
  readonly levels: RememberedLevels;
  /** With the id of a cell whose outputs have changed while it wasn't running, as when they are cleared. */
  readonly outputsTouched = new Signal<string>();
  readonly #model: INotebookModel;
  readonly #shared: ISharedNotebook;
  /** The cells whose outputs may differ from the document's. */
  readonly #unread = new Set<string>();
  /** Noted as it happens, since a deleted cell can't be asked. */
  readonly #running = new WeakSet<ISharedCell>();
  #cells: ReadonlyMap<string, ISharedCell> = new Map();
  /** The blank cell that JupyterLab put in when the notebook was last emptied. */
  #fillerId: string | undefined;
  #writing = false;

  constructor(model: INotebookModel, record: NotebookRecord) {
    const { sharedModel: shared, dirty } = model;
    this.#model = model;
    this.#shared = shared;
    this.#watchCells();
    const read = { cells: [...this.#cells.values()].map(readSharedCell), metadata: readNotebookMetadata(shared) };
    this.levels = new RememberedLevels(record, read);
    this.document = new NotebookDocument(this.levels.applyTo(read));
    this.levels.note(this.document.notebook);
    this.#putBack(read, this.document.notebook);
    // To open a notebook is no reason to save it.
    model.dirty = dirty;
    shared.changed.connect(this.#onNotebookChange, this);
    this.document.changed.on((transaction) => {
      this.levels.note(this.document.notebook);
      if (transaction.author !== IN_JUPYTER) this.#write(transaction.operations, transaction.before);
      // Once all have heard of this one.
      if (bringsCellsBack(transaction)) queueMicrotask(() => this.#dropFiller());
    });
    this.document.resultChanged.on((cellId) => this.#unread.add(cellId));
  }

  sharedCell(cellId: string): ISharedCell | undefined {
    return this.#shared.isDisposed ? undefined : this.#cells.get(cellId);
  }

  /** The cell's outputs are those of the run that has just ended, even if it had the same before. */
  readRun(cellId: string): void {
    const result = this.resultOf(cellId);
    if (result) this.document.setResult(cellId, result);
    this.#unread.delete(cellId);
  }

  readOutputs(): void {
    for (const id of this.#unread) {
      const [cell, shared, result] = [this.document.find(id), this.sharedCell(id), this.resultOf(id)];
      if (!cell || !shared || !result) continue;
      // The core takes a result for that of the cell's last run, which outputs that were only put back are not.
      if (!sameJson(result.outputs, cell.outputs)) {
        this.document.setResult(id, result);
        continue;
      }
      noteTrust(shared, cell.outputs);
      const { executionCount } = result;
      if (executionCount !== cell.executionCount)
        this.document.apply([{ kind: 'update', cellId: id, fields: { executionCount } }], IN_JUPYTER);
    }
    this.#unread.clear();
  }

  /** As JupyterLab shows it. */
  resultOf(cellId: string): CellResult | undefined {
    const shared = this.sharedCell(cellId);
    if (!shared) return undefined;
    const { outputs, executionCount } = readSharedCell(shared);
    return { outputs, executionCount };
  }

  /** Takes away JupyterLab's mark for a cell that has been edited since it ran. */
  markUnedited(cellId: string): void {
    for (const cell of this.#model.cells ?? []) if (cell.id === cellId) (cell as CodeCellModel).isDirty = false;
  }

  setRerunning(on: boolean): void {
    const metadata = withSetting(this.document.metadata, 'sayso', 'rerun_dependents', on);
    this.document.apply([{ kind: 'metadata', metadata }], { kind: 'person' });
  }

  #onNotebookChange(_: unknown, { cellsChange, metadataChange }: NotebookChange): void {
    if (!this.#writing && (cellsChange || metadataChange)) this.#read();
  }

  #onCellChange(shared: ISharedCell, { sourceChange, metadataChange }: CellChange): void {
    const cell = this.document.find(shared.id);
    if (this.#writing || !cell || !(sourceChange || metadataChange)) return;
    const read = withText(cell, shared);
    const kept = protectedAs(read, [cellAccess(cell)]);
    this.document.apply(compareCells([cell], [kept]), IN_JUPYTER);
    this.#putBack({ cells: [read], metadata: {} }, { cells: [kept], metadata: {} });
  }

  #read(): void {
    const { document } = this;
    const earlier = this.#cells;
    this.#watchCells();
    // What a running cell has shown so far must not pass for its run's outputs, should an undo bring it back.
    for (const [id, shared] of earlier)
      if (this.#running.has(shared) && this.#cells.get(id) !== shared) document.setResult(id, { outputs: [] });
    const readOne = ([id, shared]: [string, ISharedCell]): Cell => {
      const cell = earlier.get(id) === shared && document.find(id);
      if (!cell) return readSharedCell(shared);
      // Text that changes along with the list of cells, as in a split, is told of only later.
      return shared.getSource() === cell.source ? cell : { ...cell, source: shared.getSource() };
    };
    const read = { cells: [...this.#cells].map(readOne), metadata: readNotebookMetadata(this.#shared) };
    const recalled = this.levels.applyTo(read);
    const [cells, { metadata }] = [withInherited(document.cells, recalled.cells), recalled];
    if (document.cells.length === 0 && cells.length === 1) this.#fillerId = cells[0]?.id;
    document.apply(operationsBetween(document.notebook, { cells, metadata }), IN_JUPYTER);
    this.#putBack(read, recalled);
    this.#writeDifference(recalled, { cells, metadata });
  }

  /** Gives the model, which holds `read`, the levels that `kept` has besides. */
  #putBack(read: Notebook, kept: Notebook): void {
    // In a model that several browsers share, each would undo the others' lifting of a level.
    if (!this.#model.collaborative) this.#writeDifference(read, kept);
  }

  #writeDifference(read: Notebook, kept: Notebook): void {
    const operations = operationsBetween(read, kept);
    if (operations.length > 0) this.#write(operations, read);
  }

  #dropFiller(): void {
    const cell = this.document.find(this.#fillerId ?? '');
    if (cell?.source === '' && this.document.cells.length > 1)
      this.document.apply([{ kind: 'delete', cellId: cell.id }], { kind: 'person' });
  }

  #watchCells(): void {
    const cells = new Map<string, ISharedCell>();
    // Of two cells with one id, which only a damaged file has, agents see the first.
    for (const shared of this.#shared.cells) if (!cells.has(shared.id)) cells.set(shared.id, shared);
    for (const [id, shared] of cells) if (this.#cells.get(id) !== shared) this.#watch(shared);
    this.#cells = cells;
  }

  #watch(shared: ISharedCell): void {
    const { id } = shared;
    shared.changed.connect(this.#onCellChange, this);
    if (!('executionState' in shared)) return;
    // The cell's own signal is silent about most changes to outputs.
    (shared as YCodeCell).ymodel.observeDeep((events) => {
      this.#unread.add(id);
      this.#running[shared.executionState === 'running' ? 'add' : 'delete'](shared);
      if (!this.#running.has(shared) && events.some(({ path }) => path[0] === 'outputs')) this.outputsTouched.emit(id);
    });
  }

  #write(operations: readonly Operation[], before: Notebook): void {
    this.#writing = true;
    try {
      for (const operation of operations) writeOperation(this.#model, operation, before);
    } finally {
      this.#writing = false;
    }
    this.#watchCells();
  }
}

function withText(cell: Cell, shared: ISharedCell): Cell {
  return { ...cell, source: shared.getSource(), metadata: readCellMetadata(shared) };
}

function bringsCellsBack({ author, operations }: Transaction): boolean {
  return author.kind === 'restore' && operations.some(({ kind }) => kind === 'insert');
}
