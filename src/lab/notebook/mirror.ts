import type { CellChange, ISharedCell, ISharedNotebook, NotebookChange, YCodeCell } from '@jupyter/ydoc';
import { sameJson } from '../../core/json.ts';
import { cellAccess, protectedAs } from '../../core/notebook/access.ts';
import { type Cell, withSetting } from '../../core/notebook/cell.ts';
import { compareCells, operationsOf } from '../../core/notebook/compare.ts';
import { type Author, type CellResult, type DocumentChange, NotebookDocument } from '../../core/notebook/document.ts';
import type { Operation } from '../../core/notebook/operations.ts';
import { type Protection, protectionOf, withProtection } from '../../core/notebook/protection.ts';
import { readCellMetadata, readNotebookMetadata, readSharedCell, writeOperation } from './shared-model.ts';

/** The author of all that comes from the shared model, and so needn't be written back to it. */
const IN_JUPYTER: Author = { kind: 'person' };

/**
 * Keeps the core's document and JupyterLab's shared model the same. Each keystroke is in the document in the same
 * instant, so the gate never checks an old text. Outputs can change very often, and are read only on demand.
 * One thing differs: an access level that the model loses stays in the document, until it is lifted there.
 */
export class Mirror {
  readonly document: NotebookDocument;
  protection: Protection | undefined;
  readonly #shared: ISharedNotebook;
  /** The cells whose outputs may differ from the document's. */
  readonly #unread = new Set<string>();
  #cells: ReadonlyMap<string, ISharedCell> = new Map();
  #writing = false;

  constructor(shared: ISharedNotebook, remembered: Protection | undefined) {
    this.#shared = shared;
    this.#watchCells();
    const cells = [...this.#cells.values()].map(readSharedCell);
    this.document = new NotebookDocument(withProtection({ cells, metadata: readNotebookMetadata(shared) }, remembered));
    this.protection = protectionOf(this.document.notebook, remembered);
    shared.changed.connect(this.#onNotebookChange, this);
    this.document.changed.on((change) => {
      this.protection = protectionOf(this.document.notebook, this.protection);
      this.#write(change);
    });
    this.document.resultChanged.on((cellId) => this.#unread.add(cellId));
  }

  sharedCell(cellId: string): ISharedCell | undefined {
    return this.#shared.isDisposed ? undefined : this.#cells.get(cellId);
  }

  readOutputs(): void {
    for (const id of this.#unread) {
      const result = this.resultOf(id);
      if (result) this.document.setResult(id, result);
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
    this.document.apply(compareCells([cell], [withText(cell, shared)]).flatMap(operationsOf), IN_JUPYTER);
  }

  #read(): void {
    const { document } = this;
    const earlier = this.#cells;
    this.#watchCells();
    const read = [...this.#cells].map(
      ([id, shared]) => (earlier.get(id) === shared && document.find(id)) || readSharedCell(shared),
    );
    const { cells, metadata } = withProtection(
      { cells: read, metadata: readNotebookMetadata(this.#shared) },
      this.protection,
    );
    const operations: Operation[] = compareCells(document.cells, cells).flatMap(operationsOf);
    if (!sameJson(metadata, document.metadata)) operations.push({ kind: 'metadata', metadata });
    document.apply(operations, IN_JUPYTER);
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
    // The cell's own signal is silent about most changes to outputs.
    if (shared.cell_type === 'code') (shared as YCodeCell).ymodel.observeDeep(() => this.#unread.add(id));
  }

  #write({ author, operations, before }: DocumentChange): void {
    if (author === IN_JUPYTER) return;
    this.#writing = true;
    try {
      for (const operation of operations) writeOperation(this.#shared, operation, before);
    } finally {
      this.#writing = false;
    }
    this.#watchCells();
  }
}

function withText(cell: Cell, shared: ISharedCell): Cell {
  return protectedAs({ ...cell, source: shared.getSource(), metadata: readCellMetadata(shared) }, [cellAccess(cell)]);
}
