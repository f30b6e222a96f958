// Which values an Undo has left missing from the kernel.

import type { DependencyGraph } from '../dataflow/graph.ts';
import { type CellRun, NOTHING, type Write } from '../dataflow/history.ts';
import { isInObjects, isOnDisk, type Resource } from '../dataflow/resource.ts';
import type { Memory } from './memory.ts';
import { detail } from './traits.ts';

/** Whether the kernel has what a run from the top would leave there, or can put that back. */
export function endsInStock(resource: Resource, graph: DependencyGraph, memory: Memory): boolean {
  const { write = NOTHING, sure = true } = graph.above(graph.cells.length).get(resource) ?? {};
  return sure && memory.has(resource, write);
}

/** A figure is never kept, as its size is unknown. Its picture is what counts, and a cell that needs it draws it anew. */
function isFigure(write: Write, graph: DependencyGraph): boolean {
  const atEnd = graph.above(graph.cells.length);
  const held = write.leadsTo.filter(isInObjects).flatMap((region) => atEnd.get(region)?.write ?? []);
  return [write, ...held].some(({ traits }) => traits.includes(detail('library', 'matplotlib')));
}

/**
 * By cell id, what it made or used that is now lost. `came` are the runs that are back, by cell id, and `went` those
 * that have been taken back. What one of these changed in place is lost to the last cell that wrote it.
 */
export function findLost(
  came: ReadonlyMap<string, CellRun | undefined>,
  went: readonly CellRun[],
  graph: DependencyGraph,
  memory: Memory,
): Map<string, Resource[]> {
  const lost = new Map<string, Resource[]>();
  const check = (cellId: string, resource: Resource, write: Write = NOTHING): void => {
    if (!memory.has(resource, write) && !endsInStock(resource, graph, memory) && !isFigure(write, graph))
      lost.set(cellId, [...(lost.get(cellId) ?? []), resource]);
  };
  for (const [cellId, run] of came) {
    for (const [resource, write] of run?.writes ?? []) check(cellId, resource, write);
    for (const [resource, { write }] of run?.reads ?? []) if (!isOnDisk(resource)) check(cellId, resource, write);
  }
  const atEnd = graph.above(graph.cells.length);
  for (const resource of new Set(went.flatMap(({ writes }) => [...writes.keys()]))) {
    const { cellId, write, sure } = atEnd.get(resource) ?? {};
    if (cellId !== undefined && sure) check(cellId, resource, write);
  }
  return lost;
}
