// Changes that a file doesn't have yet, in a form that can be stored, and merged into whatever the file holds later.

import { z } from 'zod';
import {
  fieldOf,
  isDeeperThan,
  isJsonObject,
  type Json,
  type JsonObject,
  keysOf,
  sameJson,
  weightOf,
} from '../json.ts';
import { MEGABYTE, NESTING } from '../limits.ts';
import { CELL_TYPES, type Cell, type CellResult, type Notebook, newCell } from './cell.ts';
import { CellChain } from './cell-chain.ts';
import { byId, compareCells } from './compare.ts';
import { mergeNotebooks, type Versions } from './merge.ts';
import { applyOperations, type CellFields } from './operations.ts';
import type { Output } from './output.ts';

/** A cell's outputs, or a field of the notebook's metadata, that weigh more wait for the save. */
const MOST_WEIGHT = 4 * MEGABYTE;

const object = z.custom<JsonObject>(isJsonObject);
const value = z.custom<Json>().optional();
const text = z.object({ type: z.enum(CELL_TYPES), source: z.string(), metadata: object });
const unsavedCell = z.object({
  id: z.string(),
  /** Absent for a new cell. */
  was: text.optional(),
  /** The fields that changed. Absent for a deleted cell. */
  now: text
    .extend({
      attachments: object.nullable(),
      outputs: z.array(z.custom<Output>(isJsonObject)).readonly(),
      executionCount: z.number().nullable(),
    })
    .partial()
    .optional(),
  after: z.string().nullable().optional(),
});
type UnsavedCell = z.infer<typeof unsavedCell>;

export const unsavedChange = z.object({
  cells: z.array(unsavedCell),
  /** The fields of the notebook's metadata that changed. */
  metadata: z.array(z.object({ key: z.string(), was: value, now: value })),
});
export type UnsavedChange = z.infer<typeof unsavedChange>;

export interface Recovered {
  readonly notebook: Notebook;
  /** How many cells had new text both among the edits and in the file. */
  readonly keptBoth: number;
}

/** What turns `from` into `to`, less what is too heavy. A busy cell's result is left for later: `reached` lacks it. */
export function unsavedBetween(
  from: Notebook,
  to: Notebook,
  isBusy: (cellId: string) => boolean = () => false,
): { edit: UnsavedChange; reached: Notebook } {
  const operations = compareCells(from.cells, to.cells);
  const earlier = new CellChain(from.cells);
  const lagging = new Map<string, CellResult>();
  const cells = operations.flatMap((operation): UnsavedCell[] => {
    if (operation.kind === 'insert') {
      const { id, ...fields } = operation.cell;
      return [{ id, now: storable(fields), after: operation.after }];
    }
    const { id, type, source, metadata, outputs, executionCount } = earlier.get(operation.cellId);
    const was = { type, source, metadata };
    if (operation.kind === 'delete') return [{ id, was }];
    if (operation.kind === 'move') return [{ id, was, now: {}, after: operation.after }];
    const waits = ('outputs' in operation.fields || 'executionCount' in operation.fields) && isBusy(id);
    if (waits) lagging.set(id, { outputs, executionCount });
    const now = storable(operation.fields, waits);
    return Object.keys(now).length > 0 ? [{ id, was, now }] : [];
  });
  const asReached = (cell: Cell): Cell => (lagging.has(cell.id) ? { ...cell, ...lagging.get(cell.id) } : cell);
  const reached = lagging.size === 0 ? to : { ...to, cells: to.cells.map(asReached) };
  return { edit: { cells, metadata: fieldsBetween(from.metadata, to.metadata) }, reached };
}

function storable(fields: CellFields, withoutResult = false): NonNullable<UnsavedCell['now']> {
  const { outputs, executionCount, ...rest } = fields;
  const kept = withoutResult || isTooHeavy(outputs) ? rest : fields;
  return 'attachments' in kept ? { ...kept, attachments: kept.attachments ?? null } : kept;
}

function fieldsBetween(from: JsonObject, to: JsonObject): UnsavedChange['metadata'] {
  return [...new Set([...keysOf(from), ...keysOf(to)])]
    .map((key) => ({ key, was: fieldOf(from, key), now: fieldOf(to, key) }))
    .filter(({ was, now }) => !sameJson(was, now) && !isTooHeavy([was, now]));
}

function isTooHeavy(value: unknown): boolean {
  return isDeeperThan(NESTING, value) || weightOf(value) > MOST_WEIGHT;
}

/** Merges the edits into what the file holds now, which may have changed since they were made. */
export function withUnsaved(saved: Notebook, edits: readonly UnsavedChange[]): Recovered {
  const versions = versionsOf(edits, saved);
  const { operations, keptBoth } = mergeNotebooks(versions, () => false);
  return { notebook: applyOperations(versions.ours, operations).notebook, keptBoth };
}

/** `theirs` is what the file holds now. Where the edits don't touch it, it stands for what they started from too. */
function versionsOf(edits: readonly UnsavedChange[], theirs: Notebook): Versions {
  const cellEdits = edits.flatMap(({ cells }) => cells);
  const fieldEdits = edits.flatMap(({ metadata }) => metadata);
  const withFields = (entries: unknown[][]): JsonObject => ({ ...theirs.metadata, ...Object.fromEntries(entries) });
  const base = rewind(theirs.cells, cellEdits);
  return {
    base: { cells: base, metadata: withFields(fieldEdits.map(({ key, was }) => [key, was]).reverse()) },
    ours: { cells: replay(base, cellEdits), metadata: withFields(fieldEdits.map(({ key, now }) => [key, now])) },
    theirs,
  };
}

function rewind(cells: readonly Cell[], edits: readonly UnsavedCell[]): Cell[] {
  const chain = new CellChain(cells);
  const firstEdits = new Map(edits.toReversed().map(({ id, was }) => [id, was]));
  for (const [id, was] of [...firstEdits].reverse()) {
    const cell = chain.find(id);
    if (cell && was) chain.replace({ ...cell, ...was });
    else if (cell) chain.take(id);
    else if (was) chain.put({ ...newCell(was.type, was.source, id), ...was }, chain.above());
  }
  return chain.toArray();
}

function replay(cells: readonly Cell[], edits: readonly UnsavedCell[]): Cell[] {
  const chain = new CellChain(cells);
  const originals = byId(cells);
  for (const { id, was, now, after } of edits) {
    const present = chain.find(id);
    // A cell that was deleted and put back finds its heavy outputs in the file.
    const { attachments, ...fields } = { ...(present ?? originals.get(id) ?? newCell('code', '', id)), ...was, ...now };
    const cell = { ...fields, ...(attachments && { attachments }) };
    if (present && now && after === undefined) {
      chain.replace(cell);
      continue;
    }
    if (present) chain.take(id);
    if (now) chain.put(cell, after === null || (after !== undefined && chain.find(after)) ? after : chain.above());
  }
  return chain.toArray();
}
