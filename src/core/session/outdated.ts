import type { OpenNotebook } from '../workspace.ts';

/** How many cells a report can't vouch for after a change to these, since they have yet to run. */
export function countOutdated({ document, runner }: OpenNotebook, changedIds: readonly string[]): number {
  const changed = new Set(changedIds);
  const first = document.cells.findIndex(({ id }) => changed.has(id));
  return document.cells.filter(({ id, outputs }, index) => {
    const { state, isRecalled } = runner.status(id);
    const isStale = state === 'stale' || state === 'blocked';
    if (isStale && !isRecalled) return true;
    if (!isStale && state !== 'edited' && state !== 'unrun') return false;
    // What an earlier kernel left below a change has not been compared with anything.
    return changed.has(id) || (first >= 0 && index > first && outputs.length > 0);
  }).length;
}
