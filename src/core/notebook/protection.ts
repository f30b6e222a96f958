// Access levels are marks in a file, which any program can take off. This is the form in which they are remembered.

import { z } from 'zod';
import { hashSource } from '../text.ts';
import {
  ACCESS_LEVELS,
  cellAccess,
  isHidden,
  notebookAccess,
  protectedAs,
  strictest,
  withNotebookAccess,
} from './access.ts';
import type { Cell, Notebook } from './cell.ts';
import { byId } from './compare.ts';
import { lineHashes } from './lines.ts';

const LANDMARKS = 16;

const level = z.enum(ACCESS_LEVELS);
/** Stands for a cell's text without giving it away. `length` saves hashing every cell of a notebook. */
const fingerprint = z.object({ length: z.int(), hash: z.string() });
type Fingerprint = z.infer<typeof fingerprint>;

export const protection = z.object({
  level,
  /** Also those that have left the notebook, since a checkout can bring them back. */
  cells: z.array(
    z.object({
      id: z.string(),
      level,
      text: fingerprint,
      /** The ids of the cells that had the same text, and a lower level. */
      twins: z.array(z.string()),
    }),
  ),
  /** Its longest cells, by which the notebook is known again under another name. */
  landmarks: z.array(fingerprint),
  /** Hashes of the lines that hidden cells have had. Outputs and the kernel hold on to code after its cell has lost it. */
  hiddenLines: z.array(z.int()).optional(),
});
export type Protection = z.infer<typeof protection>;

/** The notebook with each level as strict as the remembered one. A cell is known by its id, and also by its text. */
export function withProtection(notebook: Notebook, remembered: Protection | undefined): Notebook {
  if (!remembered) return notebook;
  const [cellsById, cellsWith] = [byId(notebook.cells), byText(notebook.cells)];
  const marked = new Map<Cell, Cell>();
  for (const { id, level, text, twins } of remembered.cells) {
    for (const cell of [cellsById.get(id), ...cellsWith(text).filter((each) => !twins.includes(each.id))])
      if (cell) marked.set(cell, protectedAs(marked.get(cell) ?? cell, [level]));
  }
  const { cells, metadata } = notebook;
  const level = strictest([notebookAccess(metadata), remembered.level]);
  return {
    cells: cells.map((cell) => marked.get(cell) ?? cell),
    metadata: level === notebookAccess(metadata) ? metadata : withNotebookAccess(metadata, level),
  };
}

/**
 * What to remember of a notebook that has been through `withProtection`, so that a level which is lower than before is
 * one that the person has lifted. Nothing, for a notebook that has never had a level. `moreLines` join its `hiddenLines`.
 */
export function protectionOf(
  { cells, metadata }: Notebook,
  before: Protection | undefined,
  moreLines: readonly number[] = [],
): Protection | undefined {
  const level = notebookAccess(metadata);
  const marked = cells.filter((cell) => cellAccess(cell) !== 'write');
  if (!before && level === 'write' && marked.length === 0 && moreLines.length === 0) return undefined;

  const [cellsById, cellsWith] = [byId(cells), byText(cells)];
  const isBelow = (cell: Cell | undefined, { level }: Pick<Protection, 'level'>): boolean =>
    cell !== undefined && protectedAs(cell, [level]) !== cell;
  const earlier = before?.cells ?? [];
  const lifted = new Set(earlier.filter((was) => isBelow(cellsById.get(was.id), was)).map(({ text }) => text.hash));
  const away = earlier.filter(({ id, text }) => !cellsById.has(id) && !lifted.has(text.hash));
  const present = marked.map((cell) => ({ id: cell.id, level: cellAccess(cell), text: fingerprintOf(cell) }));
  const longest = cells.toSorted((a, b) => b.source.length - a.source.length).slice(0, LANDMARKS);
  const shownAgain = earlier.flatMap(({ id, level }) => (level === 'none' && cellsById.get(id)) || []);
  const hiddenLines = new Set([...(before?.hiddenLines ?? lineHashes(marked.filter(isHidden))), ...moreLines]);
  for (const hash of lineHashes(shownAgain.filter((cell) => !isHidden(cell)))) hiddenLines.delete(hash);
  return {
    level,
    cells: [...present, ...away].map((entry) => ({
      ...entry,
      twins: cellsWith(entry.text).flatMap((cell) => (isBelow(cell, entry) ? cell.id : [])),
    })),
    landmarks: longest.filter(({ source }) => source !== '').map(fingerprintOf),
    hiddenLines: [...hiddenLines],
  };
}

/** Whether the notebook has most of the remembered one's longest cells. */
export function resembles({ cells }: Notebook, { landmarks }: Protection): boolean {
  const cellsWith = byText(cells);
  return 2 * landmarks.filter((text) => cellsWith(text).length > 0).length > landmarks.length;
}

const fingerprints = new WeakMap<Cell, Fingerprint>();

function fingerprintOf(cell: Cell): Fingerprint {
  const made = fingerprints.get(cell) ?? { length: cell.source.length, hash: hashSource(cell.source) };
  fingerprints.set(cell, made);
  return made;
}

/** Finds the cells that have a text. Being empty is no likeness. */
function byText(cells: readonly Cell[]): (text: Fingerprint) => Cell[] {
  const byLength = new Map<number, Cell[]>();
  for (const cell of cells.filter(({ source }) => source !== '')) {
    if (!byLength.get(cell.source.length)?.push(cell)) byLength.set(cell.source.length, [cell]);
  }
  return ({ length, hash }) => byLength.get(length)?.filter((cell) => fingerprintOf(cell).hash === hash) ?? [];
}
