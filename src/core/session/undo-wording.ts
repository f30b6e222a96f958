// What the person and the agent are told of an Undo, a Restore or a Redo.

import { quoted } from '../approval/phrase.ts';
import { cellAccess, notebookAccess } from '../notebook/access.ts';
import type { NotebookDocument } from '../notebook/document.ts';
import { type FilesPutBack, WHY_LEFT } from '../running/file-undo.ts';
import type { SeenEffect } from '../running/types.ts';
import { describeEffects } from '../running/wording.ts';
import { counted, listOf } from '../text.ts';
import type { ChangedCell } from './entries.ts';
import type { Target } from './turns.ts';

const MOST_NAMED = 3;
const MOST_CELLS_NAMED = 10;

export const NOT_ALL_BACK = 'Some of what those cells did outside the notebook could not be put back.';

export interface Wording {
  readonly done: string;
  readonly since: string;
  /** For the agent. */
  readonly did: string;
  readonly effect: string;
}

export function wordingOf({ step }: Target, redo: boolean): Wording {
  const what = step ? 'step' : 'turn';
  if (redo) {
    const since = step ? 'the Undo' : 'the Restore';
    return { done: 'redone', since, did: `redid one of your ${what}s`, effect: 'brought back' };
  }
  return step
    ? { done: 'undone', since: 'this step', did: 'undid one of your steps', effect: 'took back' }
    : { done: 'restored', since: 'this turn', did: 'restored one of your turns', effect: 'undid' };
}

export function listConflicts(sentences: Iterable<string>): string {
  const distinct = [...new Set(sentences)];
  const more = distinct.length - MOST_NAMED;
  return [...distinct.slice(0, MOST_NAMED), ...(more > 0 ? [`And ${more} more.`] : [])].join(' ');
}

interface Left {
  readonly lasting?: readonly SeenEffect[];
  readonly lostNames?: readonly string[];
  readonly files?: FilesPutBack;
}

/** A sentence for each thing that was not put back. */
export function describeLeft({ lasting = [], lostNames = [], files }: Left): string[] {
  const { left = [], moreLeft = 0 } = files ?? {};
  const moreFiles = Math.max(left.length - MOST_NAMED, 0) + moreLeft;
  const moreNames = lostNames.length - MOST_NAMED;
  const names = [...lostNames.slice(0, MOST_NAMED).map(quoted), ...(moreNames > 0 ? [`${moreNames} more`] : [])];
  return [
    ...(lasting.length > 0 ? [`It ${listOf(describeEffects(lasting))}, which can’t be taken back.`] : []),
    ...left.slice(0, MOST_NAMED).map(({ path, why }) => `Not put back: ${path} ${WHY_LEFT[why]}.`),
    ...(moreFiles > 0 ? [`Not put back: ${counted(moreFiles, 'more file')}.`] : []),
    ...(names.length > 0 ? [`The kernel has to make ${listOf(names)} again, so some cells are stale.`] : []),
  ];
}

/** Nothing where all of it is hidden. `documents` go by path. */
export function describeForAgent(
  changed: readonly ChangedCell[],
  documents: ReadonlyMap<string, NotebookDocument>,
  { did, effect }: Wording,
): string | undefined {
  if (changed.length === 0) return `The person ${did}, which ${effect} what its run did. Nothing was run.`;
  const isHidden = ({ notebookPath, cellId }: ChangedCell): boolean => {
    const document = documents.get(notebookPath);
    const cell = document?.find(cellId);
    return notebookAccess(document?.metadata ?? {}) === 'none' || (cell !== undefined && cellAccess(cell) === 'none');
  };
  const cells = changed
    .filter((cell) => !cell.kept && !isHidden(cell))
    .map(({ name, cellId, notebookPath, change }) => `${name} (${cellId} in ${notebookPath}, which you had ${change})`);
  if (cells.length === 0) return undefined;
  const more = cells.length - MOST_CELLS_NAMED;
  const listed = more > 0 ? [...cells.slice(0, MOST_CELLS_NAMED), `${more} more`] : cells;
  return `The person ${did}, which ${effect} your changes to: ${listed.join('; ')}. Nothing was run.`;
}
