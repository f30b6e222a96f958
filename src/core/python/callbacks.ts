import type { CellRun, Read, Write } from '../dataflow/history.ts';
import type { Resource } from '../dataflow/resource.ts';
import type { Cell } from '../notebook/cell.ts';
import { modelShownBy } from '../widgets/state.ts';
import type { Renewal } from './memory.ts';
import { detail } from './traits.ts';

/** A control prints as `Slider(…)`, and a progress bar as its line of text. */
const CONTROL = /^\w+\(|^<|^$/;

const isWidget = ({ traits }: Write): boolean =>
  ['ipywidgets', 'panel'].some((library) => traits.includes(detail('library', library)));

/** It shows a widget that the person can use, or sets one up. */
export function hasWidgets({ outputs }: Cell, run: CellRun | undefined): boolean {
  const showsControl = outputs.some(
    (output) => 'data' in output && modelShownBy(output.data) && CONTROL.test(String(output.data['text/plain'] ?? '')),
  );
  return showsControl || [...(run?.writes.values() ?? [])].some(isWidget);
}

/** A widget is the same one after a cell has wired it up or shown it again, so a move also renews its earlier versions. */
export function withEarlierWidgets(
  renewals: ReadonlyMap<Resource, Renewal>,
  runs: readonly CellRun[],
): Map<Resource, Renewal> {
  const widened = new Map(renewals);
  for (const { reads, writes } of runs.toReversed()) {
    for (const [resource, { from, to }] of widened) {
      const [written, earlier] = [writes.get(resource), reads.get(resource)?.write];
      if (written && earlier && isWidget(written) && from.includes(written.version))
        widened.set(resource, { from: [...from, earlier.version], to });
    }
  }
  return widened;
}

/**
 * What a callback makes of a value counts as the work of the cell that wrote it last. So that cell stays up to date,
 * nothing is put back over the person's choice, and the cells that read the value go stale.
 */
export function afterCallbacks(cell: Cell, run: CellRun, renewals: ReadonlyMap<Resource, Renewal>): CellRun {
  const renew = (resource: Resource, write: Write | undefined): Write | undefined => {
    const renewal = renewals.get(resource);
    return write && renewal?.from.includes(write.version)
      ? { ...write, version: renewal.to, digest: undefined }
      : undefined;
  };
  const writes = new Map<Resource, Write>();
  const reads = new Map<Resource, Read>();
  for (const resource of renewals.keys()) {
    const [read, written] = [run.reads.get(resource), renew(resource, run.writes.get(resource))];
    const seen = renew(resource, read?.write);
    if (written) writes.set(resource, written);
    // A cell that only shows a widget, or wires it up, is as it should be whatever the widget holds.
    const isWiring = seen && hasWidgets(cell, run) && (written || !run.readsWidget);
    if (isWiring) reads.set(resource, { ...read, write: seen });
  }
  if (writes.size + reads.size === 0) return run;
  return { ...run, writes: new Map([...run.writes, ...writes]), reads: new Map([...run.reads, ...reads]) };
}

/** A name that only a callback binds has no cell to count as its writer, so its readers are marked one by one. */
export function afterStrayNames(run: CellRun, rebound: readonly Resource[]): CellRun {
  // The cell that sets the callback up seems to read the name too.
  const strays = rebound.filter(
    (name) => run.reads.has(name) && !run.reads.get(name)?.write && !run.mayWrite.includes(name),
  );
  if (strays.length === 0) return run;
  return { ...run, reads: new Map([...run.reads, ...strays.map((name) => [name, { wrong: true }] as const)]) };
}
