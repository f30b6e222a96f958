// A turn is stored at each of its edits, so what its last line has is left out.

import { type Cell, isFolded, newCell, withFolded } from '../../core/notebook/cell.ts';
import type { EarlierResult } from '../../core/notebook/change.ts';
import { changeIn, type NamedChange, type NotebookChange, type Turn } from '../../core/session/turn.ts';

/** `after` has only what an agent can set. */
interface StoredCell extends Omit<NamedChange, 'after'> {
  readonly after: (Pick<Cell, 'type' | 'source'> & { readonly folded: boolean }) | null;
}

/** With no `source`, it is the one that its cell had before the turn. */
type StoredResult = Omit<EarlierResult, 'source'> & { readonly source?: string };

interface StoredChange extends Pick<NotebookChange, 'path' | 'counts'> {
  readonly order?: readonly string[];
  readonly orderLeft?: readonly string[];
  /** In both lists, an item that the last line has too is given by its cell's id. */
  readonly touches: readonly (StoredCell | string)[];
  readonly results?: readonly (StoredResult | string)[];
}

export interface StoredTurn extends Omit<Turn, 'notebooks'> {
  readonly notebooks: readonly StoredChange[];
}

export function storedTurn(turn: Turn, last?: Turn): StoredTurn {
  const notebooks = turn.notebooks.map(({ path, cells, order, results = [], counts }) => {
    const earlier = last && changeIn(last, path);
    const stored = new Set([
      earlier?.counts,
      earlier?.order?.before,
      earlier?.order?.after,
      ...(earlier?.cells ?? []),
      ...(earlier?.results ?? []),
    ]);
    return {
      path,
      order: stored.has(order?.before) ? undefined : order?.before,
      orderLeft: stored.has(order?.after) ? undefined : order?.after,
      counts: stored.has(counts) ? undefined : counts,
      touches: cells.map((cell) => (stored.has(cell) ? cell.cellId : storedCell(cell))),
      results: results.map((result) => (stored.has(result) ? result.cellId : storedResult(result, cells))),
    };
  });
  return { ...turn, notebooks };
}

export function readTurn(turn: StoredTurn, last?: Turn): Turn {
  const notebooks = turn.notebooks.map(({ path, touches, results = [], ...rest }): NotebookChange => {
    const earlier = last && changeIn(last, path);
    const { order = earlier?.order?.before, orderLeft = earlier?.order?.after, counts = earlier?.counts } = rest;
    const cells = expand(touches, earlier?.cells, readCell);
    const readResult = (result: StoredResult) => ({ source: sourceBefore(result, cells) ?? '', ...result });
    return {
      path,
      order: order?.length ? { before: order, after: orderLeft ?? [] } : undefined,
      counts,
      cells,
      results: expand(results, earlier?.results, readResult),
    };
  });
  return { ...turn, notebooks };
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

function storedResult(result: EarlierResult, cells: readonly NamedChange[]): StoredResult {
  return result.source === sourceBefore(result, cells) ? { ...result, source: undefined } : result;
}

function sourceBefore({ cellId }: StoredResult, cells: readonly NamedChange[]): string | undefined {
  return cells.find((cell) => cell.cellId === cellId)?.before?.source;
}

function expand<Stored extends object, Item extends { cellId: string }>(
  items: readonly (Stored | string)[],
  earlier: readonly Item[] | undefined,
  read: (stored: Stored) => Item,
): Item[] {
  const known = new Map(earlier?.map((item) => [item.cellId, item]));
  return items.flatMap((item) => (typeof item === 'string' ? (known.get(item) ?? []) : read(item)));
}
