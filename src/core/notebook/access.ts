import { isJsonObject, type JsonObject } from '../json.ts';
import { type Cell, withSetting } from './cell.ts';

/** What agents may do with a cell or a notebook, from the most to the least. */
export const ACCESS_LEVELS = ['write', 'read', 'none'] as const;
export type Access = (typeof ACCESS_LEVELS)[number];

export const ACCESS_NAMES: Readonly<Record<Access, string>> = {
  write: 'Editable by agents',
  read: 'Read-only for agents',
  none: 'Hidden from agents',
};

/** Where jupyterlite-webmcp keeps the levels, in a cell's metadata and in the notebook's. */
export const ACCESS_KEY = 'jupyterlite_webmcp';

function readAccess(metadata: JsonObject, field: string): Access {
  const levels = metadata[ACCESS_KEY];
  if (levels === undefined) return 'write';
  if (!isJsonObject(levels)) return 'none';
  const level = levels[field];
  if (level === undefined) return 'write';
  return level === 'write' || level === 'read' ? level : 'none';
}

export function cellAccess(cell: Cell): Access {
  return readAccess(cell.metadata, 'access');
}

export function isHidden(cell: Cell): boolean {
  return cellAccess(cell) === 'none';
}

export function notebookAccess(notebookMetadata: JsonObject): Access {
  return readAccess(notebookMetadata, 'notebookAccess');
}

function withAccess(metadata: JsonObject, field: string, level: Access): JsonObject {
  return withSetting(metadata, ACCESS_KEY, field, level === 'write' ? undefined : level);
}

export function withCellAccess(cellMetadata: JsonObject, level: Access): JsonObject {
  return withAccess(cellMetadata, 'access', level);
}

export function withNotebookAccess(notebookMetadata: JsonObject, level: Access): JsonObject {
  return withAccess(notebookMetadata, 'notebookAccess', level);
}

export function strictest(levels: readonly Access[]): Access {
  return ACCESS_LEVELS.findLast((level) => levels.includes(level)) ?? 'write';
}

/** The cell, protected at least as well as each of `levels`. */
export function protectedAs(cell: Cell, levels: readonly Access[]): Cell {
  const level = strictest([cellAccess(cell), ...levels]);
  return level === cellAccess(cell) ? cell : { ...cell, metadata: withCellAccess(cell.metadata, level) };
}

const hiddenIndexes = new WeakMap<readonly Cell[], readonly number[]>();

/** Agents hear a cell's name too, so hidden cells are counted apart. */
export function nameByPosition(cells: readonly Cell[], index: number): string {
  const hidden = hiddenIndexes.get(cells) ?? [...cells.keys()].filter((at) => isHidden(cells[at] as Cell));
  hiddenIndexes.set(cells, hidden);
  const above = hidden.filter((at) => at < index).length;
  return hidden[above] === index ? `hidden cell ${above + 1}` : `cell ${index - above + 1}`;
}
