// The page applies the person's edits to show them at once, and the server to make them.

import type { z } from 'zod';
import { SaysoError } from '../errors.ts';
import { protectedAs, withCellAccess, withNotebookAccess } from './access.ts';
import {
  type Cell,
  NO_RESULT,
  newCell,
  withFolded,
  withOutputFolded,
  withoutId,
  withRerunDependents,
  withRunOnlyByHand,
} from './cell.ts';
import { withSectionFolded, withTags } from './labels.ts';
import type { CellFields, WorkingCopy } from './operations.ts';
import type { personEdit } from './person-edit-schema.ts';
import { mergedCell, splitPart } from './split-and-merge.ts';

export type PersonEdit = z.infer<typeof personEdit>;
export type PersonInsert = Extract<PersonEdit, { kind: 'insert' }>;

/** What the notebook itself can't say. */
export interface Elsewhere {
  /** The cell that an insert copies. */
  originalOf(copyOf: NonNullable<PersonInsert['copyOf']>): Cell | undefined;
  /** The cell to go under in place of one that may have gone. */
  anchor(after: string | null): string | null;
}

const FOLDS = { source: withFolded, output: withOutputFolded, section: withSectionFolded };

/** A cell may have gone, by an undo, another tab or an agent. What was meant for it is left out, unless it is text. */
export function applyPersonEdit(copy: WorkingCopy, edit: PersonEdit, elsewhere: Elsewhere): void {
  const { originalOf, anchor } = elsewhere;
  const withText = (cellId: string): Cell => {
    const cell = copy.cells.find(cellId);
    if (!cell) throw new SaysoError('CELL_NOT_FOUND', 'The cell has just been deleted, so nothing was changed.');
    return cell;
  };

  if (edit.kind === 'rerun-dependents') {
    copy.apply({ kind: 'metadata', metadata: withRerunDependents(copy.metadata, edit.rerun) });
  } else if (edit.kind === 'notebook-access') {
    copy.apply({ kind: 'metadata', metadata: withNotebookAccess(copy.metadata, edit.access) });
  } else if (edit.kind === 'insert') {
    const original = edit.copyOf && originalOf(edit.copyOf);
    const whole = edit.partOf === undefined ? undefined : withText(edit.partOf);
    copy.apply({ kind: 'insert', cell: insertedCell(edit, original, whole), after: anchor(edit.after) });
  } else if (edit.kind === 'source') {
    const { cellId, source, base } = edit;
    if (withText(cellId).source !== base)
      throw new SaysoError('STALE_CELL', 'The cell has been edited since.', { cellId });
    copy.apply({ kind: 'update', cellId, fields: { source } });
  } else if (edit.kind === 'merge') {
    const fields = mergedCell(withText(edit.cellId), edit.cellIds.map(withText));
    copy.apply({ kind: 'update', cellId: edit.cellId, fields });
    for (const cellId of edit.cellIds) if (cellId !== edit.cellId) copy.apply({ kind: 'delete', cellId });
  } else {
    const cell = copy.cells.find(edit.cellId);
    if (!cell) return;
    if (edit.kind === 'delete') copy.apply(edit);
    else if (edit.kind === 'move') copy.apply({ ...edit, after: anchor(edit.after) });
    else copy.apply({ kind: 'update', cellId: cell.id, fields: fieldsSetBy(edit, cell) });
  }
}

function insertedCell(
  { cellId: id, type, source, access = 'write' }: PersonInsert,
  original?: Cell,
  whole?: Cell,
): Cell {
  let cell = newCell(type, source, id);
  if (original) cell = { ...original, id, type, source, metadata: withoutId(original.metadata) };
  else if (whole) cell = splitPart(cell, whole);
  return { ...protectedAs(cell, [access]), ...(type !== 'code' && NO_RESULT) };
}

type Setting = Extract<
  PersonEdit,
  { kind: 'type' | 'attach' | 'fold' | 'by-hand' | 'access' | 'tags' | 'clear-output' }
>;

function fieldsSetBy(edit: Setting, { metadata, attachments }: Cell): CellFields {
  switch (edit.kind) {
    case 'type':
      return { type: edit.type, ...(edit.type !== 'code' && NO_RESULT) };
    case 'attach':
      return { attachments: { ...attachments, [edit.name]: { [edit.mime]: edit.base64 } } };
    case 'fold':
      return { metadata: FOLDS[edit.part](metadata, edit.folded) };
    case 'by-hand':
      return { metadata: withRunOnlyByHand(metadata, edit.byHand) };
    case 'access':
      return { metadata: withCellAccess(metadata, edit.access) };
    case 'tags':
      return { metadata: withTags(metadata, edit.tags) };
    case 'clear-output':
      return NO_RESULT;
  }
}
