import { z } from 'zod';
import { SaysoError } from '../errors.ts';
import type { JsonObject } from '../json.ts';
import { CELL_TYPES, newCell } from '../notebook/cell.ts';
import { targetOf } from '../notebook/operations.ts';
import type { Run } from '../running/types.ts';
import { type AgentEdit, inBatch } from '../session/agent-edits.ts';
import type { Outcome } from '../session/amend.ts';
import { ROW_BUDGET, rowsThatFit } from './budget.ts';
import { cellRow, type RowOptions } from './cell-rows.ts';
import type { NotebookReader } from './notebook-reader.ts';
import { reportRun } from './run-report.ts';
import { defineTool, notebookPath, type Reader, type Wish, waitSeconds } from './tool.ts';

const MOST_CHANGES = 200;

const cellId = z.string();
const expectedSourceHash = z.string().describe('Its sourceHash, as you last read it.');
const position = z.enum(['above', 'below']).default('below');
const run = z
  .boolean()
  .default(false)
  .describe('Also runs it as jupyter_run_cells does, under the same yes. Read effects.');

const insertion = z.strictObject({
  source: z.string().default(''),
  cellType: z.enum(CELL_TYPES).default('code'),
  referenceCellId: cellId.optional().describe('Default: the end of the notebook.'),
  position,
});
const update = z.strictObject({
  cellId,
  expectedSourceHash,
  source: z.string().optional().describe('The whole new source.'),
  edits: z
    .array(z.strictObject({ find: z.string().min(1), replace: z.string(), replaceAll: z.boolean().optional() }))
    .min(1)
    .optional()
    .describe('Instead of source. In order; each find must match once, unless replaceAll.'),
});
const deletion = z.strictObject({ cellId, expectedSourceHash });
const move = z.strictObject({ cellId, referenceCellId: cellId, position });
const batched = z.discriminatedUnion('type', [
  insertion.extend({ type: z.literal('insert') }),
  update.extend({ type: z.literal('update') }),
  deletion.extend({ type: z.literal('delete') }),
  move.extend({ type: z.literal('move') }),
]);

const insertCell = defineTool({
  name: 'insert_cell',
  title: 'Add a cell',
  description: 'Adds a cell.',
  input: {
    notebookPath,
    ...insertion.shape,
    run,
    waitSeconds,
    activate: z.boolean().default(false).describe('Points the person at it.'),
  },
  handle: (input, reader) => changeOne(reader, input, toEdit({ ...input, type: 'insert' })),
});

const updateCell = defineTool({
  name: 'update_cell',
  title: 'Edit a cell',
  description: "Changes a cell's source.",
  input: { notebookPath, ...update.shape, run, waitSeconds },
  handle: (input, reader) => changeOne(reader, input, toEdit({ ...input, type: 'update' })),
});

const deleteCell = defineTool({
  name: 'delete_cell',
  title: 'Delete a cell',
  description: 'Deletes a cell. The cells that used it run again.',
  input: { notebookPath, ...deletion.shape, waitSeconds },
  handle: (input, reader) =>
    change(reader, input, [toEdit({ ...input, type: 'delete' })], (notebook) => ({
      deletedCellId: input.cellId,
      activeCellId: notebook.focus?.cellId ?? null,
    })),
});

const moveCell = defineTool({
  name: 'move_cell',
  title: 'Move a cell',
  description: 'Moves a cell. Nothing runs; cells that it affects become stale.',
  input: { notebookPath, ...move.shape },
  handle: (input, reader) => changeOne(reader, input, toEdit({ ...input, type: 'move' })),
});

const foldCell = defineTool({
  name: 'fold_cell',
  title: 'Fold a cell',
  description: "Folds a cell's source away, or unfolds it.",
  input: { notebookPath, cellId, folded: z.boolean().default(true) },
  handle: (input, reader) => changeOne(reader, input, { kind: 'fold', cellId: input.cellId, folded: input.folded }),
});

const applyChanges = defineTool({
  name: 'apply_changes',
  title: 'Change several cells',
  description:
    'Makes a change that spans cells, such as a rename, under one question: all or none, unless the person leaves some out. ' +
    'Dependents run once, at the end. Inserts at one place keep their order.',
  input: {
    notebookPath,
    changes: z.array(batched).min(1).max(MOST_CHANGES),
    run: run.describe('Also runs the added and edited cells, and their dependents. Read effects.'),
    waitSeconds,
  },
  handle(input, reader) {
    const changes = keepInsertOrder(input.changes.map(toBatchedEdit));
    return change(reader, input, changes, (notebook, amended) => {
      const made = changes.filter((_, index) => !amended?.leftOut.includes(index));
      const isRewritten = (id: string) => amended?.rewritten.includes(id) ?? false;
      const budget = ROW_BUDGET / 4 / (amended?.rewritten.length || 1);
      return {
        cells: rowsThatFit(
          [...new Set(made.map(targetOf))].filter((id) => notebook.find(id)),
          (id) => rowOf(notebook, id, { includeSource: isRewritten(id), includeOutputs: false, budget }),
          ROW_BUDGET / 2,
        ),
        deletedCellIds: made.flatMap((change) => (change.kind === 'delete' ? [change.cellId] : [])),
      };
    });
  },
});

export const EDITING_TOOLS = [insertCell, updateCell, deleteCell, moveCell, foldCell, applyChanges];

function toEdit(input: z.infer<typeof batched>): AgentEdit {
  switch (input.type) {
    case 'insert':
      return { ...input, kind: 'insert', cell: newCell(input.cellType, input.source) };
    case 'update': {
      const text = input.source ?? input.edits;
      if (text === undefined || (input.source !== undefined && input.edits)) {
        const fault = text === undefined ? 'missing' : 'given together with edits';
        throw new SaysoError('INVALID_ARGUMENT', `source: ${fault}.`, { advice: 'Give either source or edits.' });
      }
      return { ...input, kind: 'update', text };
    }
    case 'delete':
      return { ...input, kind: 'delete' };
    case 'move':
      return { ...input, kind: 'move' };
  }
}

function toBatchedEdit(input: z.infer<typeof batched>, batchIndex: number): AgentEdit {
  try {
    return { ...toEdit(input), batchIndex };
  } catch (error) {
    throw inBatch(error, batchIndex, 'cellId' in input ? input.cellId : undefined);
  }
}

/** A second insert below the same cell goes below the first, not between the two. */
function keepInsertOrder(changes: readonly AgentEdit[]): AgentEdit[] {
  const lastBelow = new Map<string, string>();
  return changes.map((change) => {
    if (change.kind !== 'insert' || change.position === 'above' || change.referenceCellId === undefined) return change;
    const referenceCellId = lastBelow.get(change.referenceCellId) ?? change.referenceCellId;
    lastBelow.set(change.referenceCellId, change.cell.id);
    return { ...change, referenceCellId };
  });
}

interface Target {
  readonly notebookPath?: string;
  readonly run?: boolean;
  readonly waitSeconds?: number;
  readonly activate?: boolean;
}

function changeOne(reader: Reader, target: Target, one: AgentEdit): Promise<Wish> {
  const cellId = targetOf(one);
  return change(reader, target, [one], (notebook, _, run) => {
    // The output of a cell that has run is in `results`.
    const includeOutputs = !run?.ran.some((ran) => ran.cellId === cellId);
    return { cell: rowOf(notebook, cellId, { budget: ROW_BUDGET / 2, includeOutputs }) };
  });
}

async function change(
  reader: Reader,
  target: Target,
  changes: readonly AgentEdit[],
  describe: (notebook: NotebookReader, amended?: Outcome, run?: Run | null) => JsonObject,
): Promise<Wish> {
  const notebook = await reader.notebook(target.notebookPath);
  const written = changes.filter(({ kind }) => kind === 'insert' || kind === 'update').map(targetOf);
  return {
    kind: 'cells',
    path: notebook.path,
    edits: changes,
    runIds: target.run ? [...new Set(written)] : [],
    waitSeconds: target.waitSeconds,
    pointAt: target.activate ? written[0] : undefined,
    denied: (landed) => (landed ? describe(notebook) : {}),
    reply({ run, amended }) {
      const payload = { ...tellOf(amended, changes), notebook: notebook.summary, ...describe(notebook, amended, run) };
      if (!run) return { payload };
      const report = reportRun(notebook, run, { budget: ROW_BUDGET / 2 });
      return { ...report, payload: { runStatus: report.status, ...payload, ...report.payload } };
    },
  };
}

function tellOf({ rewritten, leftOut }: Outcome, changes: readonly AgentEdit[]): JsonObject {
  const changesLanded = [...changes.keys()].filter((index) => !leftOut.includes(index));
  const notes = [
    rewritten.length > 0 && 'The person edited the source before they accepted it. Their text stands: build on it.',
    leftOut.length > 0 && "The person left some changes out. Don't make those again unless they ask.",
  ].filter((note) => note !== false);
  return {
    ...(rewritten.length > 0 && { editedByPerson: true, editedCellIds: [...rewritten] }),
    ...(leftOut.length > 0 && { changesLanded, changesLeftOut: [...leftOut] }),
    ...(notes.length > 0 && { note: notes.join(' ') }),
  };
}

/** The person may have deleted the cell while it ran. */
function rowOf(notebook: NotebookReader, cellId: string, options: RowOptions): JsonObject | null {
  const cell = notebook.find(cellId);
  return cell ? cellRow(notebook, cell, notebook.indexOf(cellId), options) : null;
}
