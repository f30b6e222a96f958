import { cellAccess, protectedAs } from './access.ts';
import { type Cell, runsOnlyByHand, withRunOnlyByHand } from './cell.ts';

/**
 * `cell`, whose text came from `origins` by a merge or a split, with every restriction that the person put on any of
 * them. It is the same object if it has them all already.
 */
export function restrictedAs(cell: Cell, origins: readonly Cell[]): Cell {
  const guarded = protectedAs(cell, origins.map(cellAccess));
  if (runsOnlyByHand(guarded) || !origins.some(runsOnlyByHand)) return guarded;
  return { ...guarded, metadata: withRunOnlyByHand(guarded.metadata, true) };
}
