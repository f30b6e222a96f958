import type { CellRun, Read, Write } from '../dataflow/history.ts';
import type { Resource } from '../dataflow/resource.ts';
import type { Cell } from '../notebook/cell.ts';
import { modelShownBy } from '../widgets/state.ts';
import type { Renewal } from './memory.ts';
import { detail } from './traits.ts';

/** It shows a widget or sets one up, and a widget that is in use is as it should be. */
function isWiring({ outputs }: Cell, { writes }: CellRun): boolean {
  const showsWidget = outputs.some((output) => 'data' in output && modelShownBy(output.data));
  return showsWidget || [...writes.values()].some(({ traits }) => traits.includes(detail('library', 'ipywidgets')));
}

/**
 * What a callback makes of a value counts as the work of the cell that wrote it last. So that cell stays up to date,
 * nothing is put back over the person's choice, and the cells that read the value go stale.
 */
export function afterCallbacks(cell: Cell, run: CellRun, renewals: ReadonlyMap<Resource, Renewal>): CellRun {
  const renew = (resource: Resource, write: Write | undefined): Write | undefined => {
    const renewal = renewals.get(resource);
    return write && write.version === renewal?.from ? { ...write, version: renewal.to, digest: undefined } : undefined;
  };
  const writes = new Map<Resource, Write>();
  const reads = new Map<Resource, Read>();
  for (const resource of renewals.keys()) {
    const [read, written] = [run.reads.get(resource), renew(resource, run.writes.get(resource))];
    const seen = renew(resource, read?.write);
    if (written) writes.set(resource, written);
    if (seen && isWiring(cell, run)) reads.set(resource, { ...read, write: seen });
  }
  if (writes.size + reads.size === 0) return run;
  return { ...run, writes: new Map([...run.writes, ...writes]), reads: new Map([...run.reads, ...reads]) };
}
