import type { Cell } from '../notebook/cell.ts';
import type { UnboundName } from '../running/types.ts';
import type { Analyses } from './analyses.ts';

/** Of the names that `lost` binds, those that one of `cells` reads with no cell above it to bind them. Each comes once. */
export function findUnbound(cells: readonly Cell[], lost: readonly string[], analyses: Analyses): UnboundName[] {
  // Under an id that no cell has, so that no cell's facts are pushed out.
  const missing = new Set(lost.flatMap((source) => [...analyses.of({ id: '', source }).binds.keys()]));
  const found: UnboundName[] = [];
  for (const cell of cells) {
    if (missing.size === 0) break;
    if (cell.type !== 'code') continue;
    const { reads, binds, stars, parses } = analyses.of(cell);
    // In code that doesn't parse, every word counts as read.
    for (const variable of parses ? reads.keys() : [])
      if (missing.delete(variable)) found.push({ cellId: cell.id, variable });
    for (const variable of binds.keys()) missing.delete(variable);
    if (stars.length > 0) break;
  }
  return found;
}
