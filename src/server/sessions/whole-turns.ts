// Version 1 of a session's log has each turn as a whole, less what its last line has. Its steps are not known.

import type { NotebookChange } from '../../core/session/turn.ts';
import type { StoredCell, StoredResult, TurnLine } from './stored-turn.ts';

type KeptCell = StoredCell & { readonly kept?: boolean };

interface WholeChange<Abridged> extends Pick<NotebookChange, 'path' | 'counts'> {
  readonly order?: readonly string[];
  readonly orderLeft?: readonly string[];
  readonly touches: readonly (KeptCell | Abridged)[];
  readonly results?: readonly (StoredResult | Abridged)[];
}

/** In its lists, an item that the last line has too is given by its cell's id. */
export interface WholeTurn<Abridged = string> {
  readonly id: string;
  readonly status: 'open' | 'ended' | 'restored';
  readonly notebooks: readonly WholeChange<Abridged>[];
}

/** Makes one step, which has no entry, of what each turn did in each notebook. */
export function migrateTurns(lines: readonly WholeTurn[]): TurnLine[] {
  const turns = new Map<string, WholeTurn<never>>();
  for (const turn of lines) turns.set(turn.id, filledIn(turn, turns.get(turn.id)));
  return [...turns.values()].flatMap(({ id, status, notebooks }) => {
    const undone = notebooks.map(({ path, touches }) => {
      return { path, cells: [], kept: touches.flatMap(({ cellId, kept }) => (kept ? cellId : [])), notes: [] };
    });
    const steps = notebooks.map(({ touches, order, orderLeft = [], ...rest }, index) => {
      const cells = touches.map(({ kept, ...cell }) => cell);
      const change = { ...rest, cells, order: order?.length ? { before: order, after: orderLeft } : undefined };
      return { step: { turnId: id, id: `${id} ${index}`, change } };
    });
    return [{ turn: { id, isOpen: status === 'open', undone: status === 'restored' ? undone : undefined } }, ...steps];
  });
}

function filledIn(turn: WholeTurn, last?: WholeTurn<never>): WholeTurn<never> {
  const notebooks = turn.notebooks.map(({ touches, results = [], ...rest }) => {
    const earlier = last?.notebooks.find(({ path }) => path === rest.path);
    return {
      ...earlier,
      ...rest,
      touches: expand(touches, earlier?.touches),
      results: expand(results, earlier?.results),
    };
  });
  return { ...turn, notebooks };
}

function expand<Item extends { cellId: string }>(items: readonly (Item | string)[], earlier?: readonly Item[]): Item[] {
  const known = new Map(earlier?.map((item) => [item.cellId, item]));
  return items.flatMap((item) => (typeof item === 'string' ? (known.get(item) ?? []) : item));
}
