import type { DependencyGraph } from '../dataflow/graph.ts';
import { UNSET } from '../dataflow/history.ts';
import { isInObjects, isOnDisk, type Resource } from '../dataflow/resource.ts';
import type { Memory } from './memory.ts';

/**
 * Takes out of the kernel what no cell makes any more. With `wholly`, it also brings back what is lowest in the
 * notebook, where that needs no run, so that completions and widgets see what a run from the top leaves.
 */
export function tidy(graph: DependencyGraph, memory: Memory, wholly: boolean): ReturnType<Memory['arrange']> {
  const made = new Map<Resource, Set<string>>();
  const lowest = new Map<Resource, string>();
  for (const [index, run] of graph.runs.entries()) {
    for (const [resource, write] of run?.writes ?? []) {
      if (isInObjects(resource) || isOnDisk(resource)) continue;
      made.set(resource, (made.get(resource) ?? new Set<string>()).add(write.version));
      const inPlace = memory.versionOf(resource);
      const fillsGap = inPlace === UNSET && !lowest.has(resource);
      if (memory.has(resource, write) && (inPlace === write.version || fillsGap || graph.at(index)?.current))
        lowest.set(resource, write.version);
      else if (inPlace === undefined) lowest.delete(resource);
    }
  }
  const isMade = (resource: Resource, version: string) => made.get(resource)?.has(version) ?? false;
  const orphans = [...memory.present()].filter(([resource, version]) => !isMade(resource, version));
  const wanted = orphans.map(([resource]) => [resource, lowest.get(resource) ?? UNSET] as const);
  return memory.arrange(wholly ? new Map([...wanted, ...lowest]) : wanted, isMade);
}
