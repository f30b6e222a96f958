// A turn is stored step by step. What its steps come to is worked out as it is read.

import { type Cell, isFolded, newCell, withFolded } from '../../core/notebook/cell.ts';
import type { EarlierResult } from '../../core/notebook/change.ts';
import type { NamedChange, NotebookChange, Reversal, Turn, TurnStep } from '../../core/session/turn.ts';

/** `after` has only what an agent can set. */
export interface StoredCell extends Omit<NamedChange, 'after'> {
  readonly after: (Pick<Cell, 'type' | 'source'> & { readonly folded: boolean }) | null;
}

/** With no `source`, it is the one that its cell had before the change. */
export type StoredResult = Omit<EarlierResult, 'source'> & { readonly source?: string };

type Stored<Whole extends NotebookChange> = Omit<Whole, 'cells' | 'results'> & {
  readonly cells: readonly StoredCell[];
  readonly results?: readonly StoredResult[];
};

export interface StoredStep extends Omit<TurnStep, 'change' | 'undone'> {
  readonly turnId: string;
  readonly change: Stored<NotebookChange>;
  readonly undone?: readonly Stored<Reversal>[];
}

export interface StoredTurn extends Pick<Turn, 'id' | 'isOpen'> {
  readonly undone?: readonly Stored<Reversal>[];
}

export type TurnLine = { readonly turn: StoredTurn } | { readonly step: StoredStep };

/** For what differs from the turn as it was `last` stored. */
export function linesOf(turn: Turn, last?: Turn): TurnLine[] {
  const { id, isOpen, undone } = turn;
  const steps = turn.steps.filter((step, index) => step !== last?.steps[index]);
  const isSame = last?.isOpen === isOpen && last.undone === undone;
  return [
    ...(isSame ? [] : [{ turn: { id, isOpen, undone: undone?.map(storedChange) } }]),
    ...steps.map((step) => ({
      step: { ...step, turnId: id, change: storedChange(step.change), undone: step.undone?.map(storedChange) },
    })),
  ];
}

export function readStep({ turnId, change, undone, ...rest }: StoredStep): TurnStep {
  return { ...rest, change: readChange(change), undone: undone?.map(readChange) };
}

export function readChange<Each extends Stored<NotebookChange>>(change: Each) {
  const { cells, results, ...rest } = change;
  const sources = sourcesBefore(cells);
  return {
    ...rest,
    cells: cells.map(readCell),
    results: results?.map((result) => ({ source: sources.get(result.cellId) ?? '', ...result })),
  };
}

function storedChange<Whole extends NotebookChange>({ cells, results, ...rest }: Whole): Stored<Whole> {
  const sources = sourcesBefore(cells);
  return {
    ...rest,
    cells: cells.map(storedCell),
    results: results?.map((each) => (each.source === sources.get(each.cellId) ? { ...each, source: undefined } : each)),
  };
}

function storedCell({ after, ...rest }: NamedChange): StoredCell {
  return { ...rest, after: after && { type: after.type, source: after.source, folded: isFolded(after) } };
}

function readCell({ after, ...rest }: StoredCell): NamedChange {
  if (!after) return { ...rest, after };
  const { type, source, folded } = after;
  const before = rest.before ?? newCell(type, source, rest.cellId);
  const metadata = isFolded(before) === folded ? before.metadata : withFolded(before.metadata, folded);
  return { ...rest, after: { ...before, type, source, metadata } };
}

function sourcesBefore(cells: readonly Pick<StoredCell, 'cellId' | 'before'>[]): Map<string, string | undefined> {
  return new Map(cells.map(({ cellId, before }) => [cellId, before?.source]));
}
