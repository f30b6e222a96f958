// Says why a cell is stale.

import type { CellNode, DependencyGraph, Mismatch } from '../dataflow/graph.ts';
import { isOnDisk, type Resource } from '../dataflow/resource.ts';
import type { Freshness } from '../running/tracker.ts';
import type { KernelState } from './kernel-state.ts';

/** For each graph, by cell id: the thing on disk at the root of its staleness, or null for none. */
const roots = new WeakMap<DependencyGraph, Map<string, Resource | null>>();

export function causeOf(node: CellNode, { graph, runs, memory }: KernelState): Freshness['cause'] {
  const root = rootOnDisk(node, graph);
  const file = root && memory.disk.pathOf(root);
  const { definition, read } = node.mismatches[0] ?? {};
  // A module that has been imported anew is the cause, and not the cell that imports it.
  const [module] =
    [...(read?.write?.files ?? [])].find(([each, was]) => (definition?.write.files?.get(each) ?? was) !== was) ?? [];
  if (module) return { file: module.name };
  if (file && node.mismatches.some(isByAnotherProgram)) return { file };

  const former = read?.despite?.cellId ?? read?.from;
  // Where the cell that it read from has been replaced by one further up, that cell is the cause and not the new one.
  const formerIndex = graph.indexOf(former);
  const isReplacedBelow = formerIndex >= 0 && graph.indexOf(definition?.cellId) >= formerIndex;
  const isWithdrawn = former !== undefined && definition?.sure !== false && !isReplacedBelow;
  const cellId = (isWithdrawn ? former : (definition?.cellId ?? former)) ?? node.cellId;
  const isItselfStale = staleWriter(node, graph)?.cellId === cellId || undefined;
  return { cellId, formerName: runs.get(cellId)?.facts.names[0], file: file || undefined, isItselfStale };
}

function isByAnotherProgram({ resource, definition }: Mismatch): boolean {
  return isOnDisk(resource) && definition?.cellId === undefined;
}

/** The cell that it waits on, if that is as it ran and waits on something in turn. */
function staleWriter({ mismatches: [first] }: CellNode, graph: DependencyGraph): CellNode | undefined {
  const writer = first?.definition?.sure === false ? graph.at(graph.indexOf(first.definition.cellId)) : undefined;
  return writer && writer.source === writer.run?.facts.source && writer.mismatches.length > 0 ? writer : undefined;
}

function rootOnDisk(start: CellNode, graph: DependencyGraph): Resource | null {
  if (graph.given.size === 0) return null;
  const known = roots.get(graph) ?? new Map<string, Resource | null>();
  roots.set(graph, known);
  const passed: string[] = [];
  let root: Resource | null | undefined;
  for (let node: CellNode | undefined = start; node && root === undefined; node = staleWriter(node, graph)) {
    root = known.has(node.cellId) ? known.get(node.cellId) : node.mismatches.find(isByAnotherProgram)?.resource;
    passed.push(node.cellId);
  }
  for (const cellId of passed) known.set(cellId, root ?? null);
  return root ?? null;
}
