import { isFolded } from '../notebook/cell.ts';
import type { CellChange, Change } from '../notebook/change.ts';
import { compose, withEarlierResults } from '../notebook/compose.ts';
import type { Transaction } from '../notebook/document.ts';
import type { RanCell } from '../running/types.ts';
import type { ChangedCell } from './entries.ts';

export interface NamedChange extends CellChange {
  readonly name: string;
  /** The rest of the turn was restored without it, or its restoring was undone. */
  readonly kept?: boolean;
}

/** All that a turn did in one notebook. */
export interface NotebookChange extends Change<NamedChange> {
  readonly path: string;
}

export interface Turn {
  readonly id: string;
  readonly status: 'open' | 'ended' | 'restored';
  readonly notebooks: readonly NotebookChange[];
}

/** `names` are those of the transaction's cells, by id. */
export function withTransaction(
  turn: Turn,
  path: string,
  { change, before }: Transaction,
  names: ReadonlyMap<string, string>,
): Turn {
  const named = change.cells.map((each) => ({ ...each, name: names.get(each.cellId) ?? each.cellId }));
  const composed = compose(changeIn(turn, path) ?? { cells: [] }, { ...change, cells: named });
  const edited = new Set(change.cells.filter((each) => kindOf(each) === 'edited').map(({ cellId }) => cellId));
  const whole = withEarlierResults(
    composed,
    before.cells.filter(({ id }) => edited.has(id)),
  );
  return withChange(turn, { ...whole, path, cells: whole.cells.filter(kindOf) });
}

/** Keeps what a run replaced, in a notebook that the turn has changed. */
export function withRun(turn: Turn, path: string, ran: readonly RanCell[]): Turn {
  const earlier = changeIn(turn, path);
  if (!earlier) return turn;
  const counts = { ...earlier.counts, ...Object.fromEntries(ran.map((cell) => [cell.cellId, cell.executionCount])) };
  return withChange(
    turn,
    withEarlierResults(
      { ...earlier, counts },
      ran.map(({ before }) => before),
    ),
  );
}

export function changeIn({ notebooks }: Turn, path: string): NotebookChange | undefined {
  return notebooks.find((each) => each.path === path);
}

export function changedCells(turn: Turn): ChangedCell[] {
  return turn.notebooks.flatMap(({ path, cells }) =>
    cells.flatMap((each) => {
      const { cellId, name, before, after, kept } = each;
      const change = kindOf(each);
      const sources = { before: before?.source ?? '', after: after?.source ?? '' };
      return change ? [{ notebookPath: path, cellId, name, change, kept, ...sources }] : [];
    }),
  );
}

function withChange(turn: Turn, change: NotebookChange): Turn {
  return { ...turn, notebooks: [...turn.notebooks.filter(({ path }) => path !== change.path), change] };
}

/** Null where it has come to nothing. */
function kindOf({ before, after, moved }: CellChange): ChangedCell['change'] | null {
  if (!before) return after ? 'added' : null;
  if (!after) return 'deleted';
  if (before.source !== after.source) return 'edited';
  if (moved) return 'moved';
  return isFolded(before) === isFolded(after) ? null : 'folded';
}
