import { invalidNotebook } from '../../errors.ts';
import { isJsonObject, type JsonObject, objectOrEmpty, sameJson } from '../../json.ts';
import type { Notebook } from '../cell.ts';
import { sharedEnds } from '../shared-ends.ts';
import { cellEncoder } from './cell-encoder.ts';
import { assignIds, type KnownCell } from './ids.ts';
import { layoutOf, type Member } from './layout.ts';
import { parseJson } from './parse.ts';
import { JUPYTER_STYLE, printJson, styleOf } from './print.ts';
import { readCell, readOwnId } from './read.ts';
import { enclose, innerMargin, spliceFields } from './splice.ts';
import { upgradeNotebook } from './upgrade.ts';
import { habitsOf } from './write.ts';

/** A notebook as it was read, able to write any later state of it with the fewest changed bytes. */
export interface NotebookFile {
  readonly notebook: Notebook;
  /** Writing a change turns an empty file, or one in an old format, into nbformat 4. */
  readonly format: 'current' | 'old' | 'empty';
  /** Whether the cell's id can be found in what `encode` writes. */
  holdsId(cellId: string): boolean;
  /** The text in pieces, so that a large file is never copied whole. Only changed cells cost anything. */
  encode(notebook: Notebook): readonly string[];
}

const EMPTY = { cells: [], metadata: {}, nbformat: 4, nbformat_minor: 5 };

export function samePieces(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && sharedEnds(a, b).head === a.length;
}

/** Cells with no id of their own get the id of the one in `known` that they were, or else a new one. */
export function decodeNotebook(text: string, known: readonly KnownCell[] = []): NotebookFile {
  if (text.trim() === '') return standIn(text, 'empty', EMPTY, known);
  const root = parseJson(text);
  if (!isJsonObject(root)) throw invalidNotebook('it is JSON, but not a notebook.');
  const version = Number(root.nbformat);
  if (version > 4) throw invalidNotebook(`it has nbformat ${version}, and Sayso reads 2, 3 and 4.`);
  if (Array.isArray(root.cells) && version !== 1) return decodeCurrent(text, root, known);
  if (version !== 2 && version !== 3)
    throw invalidNotebook('it is JSON, but has no list of "cells" in nbformat 2, 3 or 4.');
  return standIn(text, 'old', upgradeNotebook(root), known);
}

/** `root` takes the place of `text` from the first change on. */
function standIn(text: string, format: 'old' | 'empty', root: JsonObject, known: readonly KnownCell[]): NotebookFile {
  const file = decodeNotebook(`${printJson(root, JUPYTER_STYLE)}\n`, known);
  const unchanged = file.encode(file.notebook);
  const encode = (notebook: Notebook): readonly string[] => {
    const pieces = file.encode(notebook);
    return samePieces(pieces, unchanged) ? [text] : pieces;
  };
  return { ...file, format, encode };
}

function decodeCurrent(text: string, root: JsonObject, known: readonly KnownCell[]): NotebookFile {
  const storedCells = (root.cells as unknown[]).map((stored, index) => {
    if (!isJsonObject(stored)) throw invalidNotebook(`cell ${index + 1} is not a JSON object.`);
    return stored;
  });
  const found = storedCells.map((stored) => ({ stored, content: readCell(stored), ownId: readOwnId(stored) }));
  const ids = assignIds(
    found.map(({ content, ownId }) => ({ ownId, source: content.source })),
    known,
  );
  const read = found.map(({ stored, content }, index) => ({ stored, cell: { id: ids[index] ?? '', ...content } }));
  const notebook = { cells: read.map(({ cell }) => cell), metadata: objectOrEmpty(root.metadata) };
  const habits = habitsOf(storedCells, root.nbformat_minor);
  const ownIds = new Map(found.map(({ ownId }, index) => [ids[index], ownId]));

  const start = text.indexOf('{');
  const end = text.lastIndexOf('}') + 1;
  const body = text.slice(start, end);
  const rootLayout = layoutOf(body);
  const style = styleOf(body, rootLayout);
  const rootMargin = innerMargin(rootLayout, style, '');
  const list = layoutOf(rootLayout.members.findLast(({ key }) => key === 'cells')?.text ?? '[]');
  const originals = read.map((entry, index) => ({ ...entry, member: list.members[index] as Member }));
  const encodeCell = cellEncoder(originals, habits, style, innerMargin(list, style, rootMargin));

  const encode = ({ cells, metadata }: Notebook): string[] => {
    const changed = sameJson(metadata, notebook.metadata) ? root : { ...root, metadata };
    const fields = spliceFields(rootLayout, root, changed, style, rootMargin);
    const frame = enclose('{}', fields, rootLayout, style, '');
    // `enclose` gives a bracket, and then two pieces for each field.
    const at = 2 * fields.findLastIndex(({ key }) => key === 'cells') + 2;
    const cellPieces = enclose('[]', cells.map(encodeCell), list, style, rootMargin);
    return [text.slice(0, start)].concat(frame.slice(0, at), cellPieces, frame.slice(at + 1), text.slice(end));
  };

  const holdsId = (cellId: string): boolean => (ownIds.has(cellId) ? ownIds.get(cellId) === cellId : habits.hasIds);
  return { notebook, format: 'current', holdsId, encode };
}
