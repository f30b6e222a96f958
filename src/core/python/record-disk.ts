import {
  type Above,
  type CellRun,
  type Definition,
  isAsRead,
  NOTHING,
  type Read,
  UNSET,
  type Write,
} from '../dataflow/history.ts';
import { isOnDisk, onDisk, type Resource } from '../dataflow/resource.ts';
import { type Disk, editsTo } from './disk.ts';
import type { DiskUse } from './observation.ts';

/** Puts what a cell did on disk as reads and writes, and brings `disk` up to date. */
export function recordDisk(
  use: DiskUse,
  above: Above,
  disk: Disk,
): { reads: Map<Resource, Read>; writes: Map<Resource, Write> } {
  const [reads, writes] = [new Map<Resource, Read>(), new Map<Resource, Write>()];
  for (const { kind, name, how, version } of use.writes) {
    const resource = onDisk(kind, name);
    const earlier = above.get(resource);
    // A file that no cell starts anew keeps what all runs have added, so no run can put it back.
    const isStarted = earlier?.cellId !== undefined && !earlier.write.traits.includes('external');
    const isDatabase = use.effects.some((effect) => effect.kind === 'database' && effect.path === name);
    const canBeRemade = how === 'replaced' || (how === 'continued' && isStarted && !isDatabase);
    if (how === 'continued' && earlier?.cellId !== undefined && (isStarted || isDatabase))
      reads.set(resource, readFromCell(earlier, isDatabase || disk.versionOf(resource) === earlier.write.version));
    writes.set(resource, { ...NOTHING, version, traits: canBeRemade ? [] : ['external'] });
  }
  disk.takeCells(use, writes);

  for (const seen of use.reads) {
    const resource = onDisk(seen.kind, seen.name);
    // What it adds to a database is no reason to run it again. What others do there is.
    if (writes.get(resource)?.traits.includes('external')) reads.set(...editsRead(resource, disk));
    else for (const read of readsFor(seen, above, disk)) reads.set(...read);
  }
  return { reads, writes };
}

function readFromCell({ write, cellId: from, sure, failure: despite }: Definition, isAsWritten: boolean): Read {
  return { write, from, despite, wrong: !sure || !(isAsWritten || write.traits.includes('external')) };
}

function editsRead(resource: Resource, { given }: Disk): [Resource, Read] {
  return [editsTo(resource), { write: given.get(editsTo(resource))?.write }];
}

function readsFor({ kind, name, version }: DiskUse['reads'][number], above: Above, disk: Disk): [Resource, Read][] {
  const resource = onDisk(kind, name);
  const definition = above.get(resource);
  if (definition?.cellId === undefined)
    return [[resource, { write: { ...NOTHING, version: version ?? UNSET }, wrong: version === null }]];
  return [[resource, readFromCell(definition, version === definition.write.version)], editsRead(resource, disk)];
}

/** For what a thread of the cell's has read since. A file that the run had read or written stays as it is noted. */
export function withLateReads(run: CellRun, late: DiskUse['reads'], above: Above, disk: Disk): CellRun {
  const isNew = (resource: Resource) => !run.reads.has(resource) && !run.writes.has(resource);
  const added = new Map(
    late.flatMap((seen) => (isNew(onDisk(seen.kind, seen.name)) ? readsFor(seen, above, disk) : [])),
  );
  if (added.size === 0) return run;
  return { ...run, reads: new Map([...run.reads, ...added]), alsoRead: [...run.alsoRead, ...added.keys()] };
}

/** For code that no run from the top would repeat. The readers of its files go stale, whichever cell wrote them before. */
export function asByAnotherProgram(use: DiskUse): DiskUse {
  return { ...use, writes: [], news: { ...use.news, changed: [...use.news.changed, ...use.writes] } };
}

function isOfNoCell([resource, { from }]: readonly [Resource, Read]): boolean {
  return isOnDisk(resource) && from === undefined;
}

/** Whether something that the run read, and that no cell above had written, has changed since. */
export function isOvertaken({ reads }: CellRun, { given }: Disk): boolean {
  return [...reads].some((each) => isOfNoCell(each) && !isAsRead(given.get(each[0]), each[1]));
}

const withoutDisks = new WeakMap<CellRun, CellRun>();

export function withoutDisk(run: CellRun): CellRun {
  let known = withoutDisks.get(run);
  if (!known) {
    const reads = new Map([...run.reads].filter((each) => !isOfNoCell(each)));
    known = { ...run, reads, alsoRead: run.alsoRead.filter((resource) => reads.has(resource)) };
    withoutDisks.set(run, known);
  }
  return known;
}

/** A cell that imports a module also reads, from then on, what that module has kept. */
export function withKeptFiles(run: CellRun, kept: DiskUse['keptByModules']): CellRun {
  const [reads, writes, alsoRead] = [new Map(run.reads), new Map(run.writes), new Set(run.alsoRead)];
  for (const { name, version, module } of kept) {
    const file = onDisk('file', name);
    for (const [resource, write] of writes) {
      if (!write.files?.has(onDisk('file', module))) continue;
      writes.set(resource, { ...write, files: new Map(write.files).set(file, version) });
      reads.set(file, { write: { ...NOTHING, version } });
      alsoRead.add(file);
    }
  }
  return reads.size === run.reads.size ? run : { ...run, reads, writes, alsoRead: [...alsoRead] };
}
