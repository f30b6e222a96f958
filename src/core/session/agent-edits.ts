import { cellNotFound, SaysoError } from '../errors.ts';
import { cellAccess, isHidden, notebookAccess } from '../notebook/access.ts';
import { type Cell, isFolded, withFolded } from '../notebook/cell.ts';
import type { CellOperation, WorkingCopy } from '../notebook/operations.ts';
import { byteLength, hashSource } from '../text.ts';
import type { OpenNotebook } from '../workspace.ts';

const SOURCE_LIMIT = 256 * 1024;
const PREVIEW_LENGTH = 400;

interface Placement {
  /** With none, the end of the notebook. */
  readonly referenceCellId?: string;
  readonly position?: 'above' | 'below';
}

export interface TextEdit {
  readonly find: string;
  readonly replace: string;
  readonly replaceAll?: boolean;
}

/** What an agent can ask for. Unlike an operation, it may be refused, and its place is settled only as it lands. */
export type AgentEdit = { readonly batchIndex?: number } & (
  | ({ readonly kind: 'insert'; readonly cell: Cell } & Placement)
  | ({ readonly kind: 'move'; readonly cellId: string } & Placement)
  | { readonly kind: 'fold'; readonly cellId: string; readonly folded: boolean }
  | { readonly kind: 'delete'; readonly cellId: string; readonly expectedSourceHash: string }
  | {
      readonly kind: 'update';
      readonly cellId: string;
      readonly expectedSourceHash: string;
      readonly text: string | readonly TextEdit[];
    }
);

/** An edit as it would be made. */
export interface ResolvedEdit {
  readonly operation: CellOperation;
  /** As the operation finds it, or adds it. */
  readonly cell: Cell;
}

/**
 * Checks the edits, and applies them to the copy. One that would change nothing is left out. A cell that goes at the
 * end stays above those that `askedLater` knows.
 */
export function applyAgentEdits(
  copy: WorkingCopy,
  edits: readonly AgentEdit[],
  askedLater: (cellId: string) => boolean,
): ResolvedEdit[] {
  const firstSources = new Map<string, string>();
  const apply = (edit: AgentEdit): ResolvedEdit | [] => {
    const cell = edit.kind === 'insert' ? edit.cell : writable(copy.cells.find(edit.cellId), edit.cellId);
    const first = firstSources.get(cell.id) ?? cell.source;
    firstSources.set(cell.id, first);
    // In a batch, a second edit of a cell may give the hash that the agent read before the batch.
    if (
      'expectedSourceHash' in edit &&
      ![cell.source, first].some((source) => hashSource(source) === edit.expectedSourceHash)
    ) {
      throw staleCell({ ...cell, source: first }, edit.expectedSourceHash);
    }
    const operation = operationFor(edit, cell, copy, askedLater);
    if (!operation) return [];
    copy.apply(operation);
    return { operation, cell };
  };
  return edits.flatMap((edit) => {
    try {
      return apply(edit);
    } catch (error) {
      throw inBatch(error, edit.batchIndex, edit.kind === 'insert' ? undefined : edit.cellId);
    }
  });
}

/** Has an error say which change of a batch it is about. */
export function inBatch(error: unknown, changeIndex: number | undefined, cellId: string | undefined): unknown {
  if (changeIndex === undefined || !(error instanceof SaysoError)) return error;
  const { code, fact, message, details } = error;
  const where = `changes[${changeIndex}]${cellId === undefined ? '' : `, cell ${cellId}`}`;
  const advice = `${message.slice(fact.length)} None of the changes was made.`.trim();
  return new SaysoError(code, `${where}: ${fact}`, { cellId, ...details, changeIndex, advice });
}

export function checkWritable({ path, document }: OpenNotebook): void {
  if (notebookAccess(document.metadata) === 'write') return;
  throw new SaysoError(
    'NOTEBOOK_ACCESS_DENIED',
    'The person has made this notebook read-only for agents. Only they can change that.',
    { path, access: 'read' },
  );
}

export function writable(found: Cell | undefined, cellId: string): Cell {
  const cell = visible(found, cellId);
  if (cellAccess(cell) === 'write') return cell;
  throw new SaysoError(
    'CELL_ACCESS_DENIED',
    'The person has made this cell read-only for agents. Only they can change that.',
    { cellId, access: 'read' },
  );
}

export function staleCell({ id, source }: Cell, expectedSourceHash: string): SaysoError {
  return new SaysoError('STALE_CELL', 'The cell has changed since you read it, and its text stands. Read it again.', {
    cellId: id,
    expectedSourceHash: expectedSourceHash.slice(0, 64),
    currentSourceHash: hashSource(source),
    currentSourcePreview: source.slice(0, PREVIEW_LENGTH),
  });
}

function operationFor(
  edit: AgentEdit,
  cell: Cell,
  copy: WorkingCopy,
  askedLater: (id: string) => boolean,
): CellOperation | null {
  const cellId = cell.id;
  switch (edit.kind) {
    case 'insert':
      checkSize(cell.source);
      return { kind: 'insert', cell, after: anchorOf(edit, copy, askedLater) };
    case 'update': {
      const source = typeof edit.text === 'string' ? edit.text : edit.text.reduce(withTextEdit, cell.source);
      checkSize(source);
      return source === cell.source ? null : { kind: 'update', cellId, fields: { source } };
    }
    case 'delete':
      return { kind: 'delete', cellId };
    case 'move': {
      if (edit.referenceCellId === cellId) {
        throw new SaysoError('INVALID_ARGUMENT', "referenceCellId: a cell can't be moved next to itself.");
      }
      const after = anchorOf(edit, copy, () => false);
      return { kind: 'move', cellId, after: after === cellId ? copy.cells.above(cellId) : after };
    }
    case 'fold':
      if (isFolded(cell) === edit.folded) return null;
      return { kind: 'update', cellId, fields: { metadata: withFolded(cell.metadata, edit.folded) } };
  }
}

function visible(cell: Cell | undefined, cellId: string): Cell {
  if (!cell || isHidden(cell)) throw cellNotFound(cellId);
  return cell;
}

/** The cell to go under. */
function anchorOf(
  { referenceCellId, position }: Placement,
  { cells }: WorkingCopy,
  askedLater: (id: string) => boolean,
): string | null {
  if (referenceCellId !== undefined) {
    const { id } = visible(cells.find(referenceCellId), referenceCellId);
    return position === 'above' ? cells.above(id) : id;
  }
  let last = cells.above();
  while (last !== null && askedLater(last)) last = cells.above(last);
  return last;
}

function withTextEdit(source: string, { find, replace, replaceAll }: TextEdit, index: number): string {
  const at = source.indexOf(find);
  const refusal = (problem: string, advice: string) =>
    new SaysoError('INVALID_ARGUMENT', `edits[${index}].find ${problem}.`, { advice });
  if (at < 0) throw refusal('is not in the cell', 'It must match exactly.');
  if (!replaceAll && source.includes(find, at + 1))
    throw refusal('is in the cell more than once', 'Make it longer, or set replaceAll.');
  const parts = source.split(find);
  // Before the text is built: a few edits that each multiply it would fill the memory.
  if (parts.length > 2) checkBytes(byteLength(source) + (parts.length - 1) * (byteLength(replace) - byteLength(find)));
  return parts.join(replace);
}

export function checkSize(source: string): void {
  checkBytes(byteLength(source));
}

function checkBytes(bytes: number): void {
  if (bytes <= SOURCE_LIMIT) return;
  throw new SaysoError('INVALID_ARGUMENT', `source: it has ${bytes} bytes of UTF-8, and the limit is 256 KiB.`, {
    advice: 'Split it over several cells.',
  });
}
