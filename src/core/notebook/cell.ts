import { type Json, type JsonObject, objectOrEmpty } from '../json.ts';
import { newId } from '../text.ts';
import type { Output } from './output.ts';

export const CELL_TYPES = ['code', 'markdown', 'raw'] as const;
export type CellType = (typeof CELL_TYPES)[number];

/** Immutable: a field that is the same object as before has not changed. */
export interface Cell {
  readonly id: string;
  readonly type: CellType;
  readonly source: string;
  readonly metadata: JsonObject;
  readonly attachments?: JsonObject;
  readonly outputs: readonly Output[];
  readonly executionCount: number | null;
}

export interface Notebook {
  readonly cells: readonly Cell[];
  readonly metadata: JsonObject;
}

export type CellResult = Pick<Cell, 'outputs' | 'executionCount'>;
export const NO_RESULT: CellResult = { outputs: [], executionCount: null };

export function idsOf(cells: readonly Cell[]): string[] {
  return cells.map(({ id }) => id);
}

export function newCell(type: CellType, source: string, id: string = newId()): Cell {
  return { id, type, source, metadata: {}, outputs: [], executionCount: null };
}

export function readSetting(metadata: JsonObject, group: string, key: string): unknown {
  return objectOrEmpty(metadata[group])[key];
}

/** `undefined` removes the field. */
export function withField(metadata: JsonObject, key: string, value: Json | undefined): JsonObject {
  const { [key]: _, ...others } = metadata;
  return value === undefined ? others : { ...metadata, [key]: value };
}

/** Sets `metadata[group][key]`. `undefined` removes it, and the group too once that is empty. */
export function withSetting(
  metadata: JsonObject,
  group: string,
  key: string,
  value: string | boolean | undefined,
): JsonObject {
  const settings = withField(objectOrEmpty(metadata[group]), key, value);
  return withField(metadata, group, Object.keys(settings).length > 0 ? settings : undefined);
}

export function isFolded(cell: Cell): boolean {
  return readSetting(cell.metadata, 'jupyter', 'source_hidden') === true;
}

export function withFolded(metadata: JsonObject, folded: boolean): JsonObject {
  return withSetting(metadata, 'jupyter', 'source_hidden', folded || undefined);
}

export function isOutputFolded(cell: Cell): boolean {
  return readSetting(cell.metadata, 'jupyter', 'outputs_hidden') === true;
}

export function withOutputFolded(metadata: JsonObject, folded: boolean): JsonObject {
  // Jupyter also reads the older `collapsed`, so where a cell has it the two have to agree.
  const agreed = metadata.collapsed === undefined ? metadata : { ...metadata, collapsed: folded };
  return withSetting(agreed, 'jupyter', 'outputs_hidden', folded || undefined);
}

export function runsOnlyByHand(cell: Cell): boolean {
  return readSetting(cell.metadata, 'sayso', 'run_only_by_hand') === true;
}

export function withRunOnlyByHand(metadata: JsonObject, byHand: boolean): JsonObject {
  return withSetting(metadata, 'sayso', 'run_only_by_hand', byHand || undefined);
}

/** False where the person chose to have dependents marked stale instead. */
export function rerunsDependents(notebookMetadata: JsonObject): boolean {
  return readSetting(notebookMetadata, 'sayso', 'rerun_dependents') !== false;
}

export function withRerunDependents(notebookMetadata: JsonObject, rerun: boolean): JsonObject {
  return withSetting(notebookMetadata, 'sayso', 'rerun_dependents', rerun ? undefined : false);
}

/** For a copy of a cell: Colab keeps a cell's id in its metadata. */
export function withoutId({ id: _id, ...metadata }: JsonObject): JsonObject {
  return metadata;
}
