// What has to run for a cell to get its inputs. Cells go by their indexes in the graph.

import type { CellNode, DependencyGraph } from './graph.ts';
import type { Definition, Write } from './history.ts';
import { isInObjects, isRegionOf, type Resource } from './resource.ts';

/** What the kernel holds, or can put back without running anything. */
export interface Stock {
  has(resource: Resource, write: Write): boolean;
  /** Whether it will still be there after another cell has written the resource. */
  survives(resource: Resource, write: Write): boolean;
}

export interface NeedsSearch {
  /** Also finds what will be needed if a cell turns out not to write what it may. */
  readonly foresee?: boolean;
  /** The cells that will have run by then. */
  readonly alreadyRun?: ReadonlySet<number>;
  mayRun?(index: number): boolean;
}

export interface Needs {
  /** The targets and what they need, in notebook order. */
  readonly order: readonly number[];
  /** A cell that is needed too, and may not run. */
  readonly missing: number | undefined;
}

export function findNeeds(
  graph: DependencyGraph,
  stock: Stock,
  targets: Iterable<number>,
  search: NeedsSearch = {},
): Needs {
  const chosen = new Set(targets);
  const unexplored = [...chosen];
  let missing: number | undefined;

  const chooseWriter = ({ cellId }: Definition): void => {
    const index = graph.indexOf(cellId);
    if (index < 0 || chosen.has(index) || search.alreadyRun?.has(index)) return;
    if (search.mayRun?.(index) === false) {
      missing = Math.min(missing ?? index, index);
      return;
    }
    chosen.add(index);
    unexplored.push(index);
  };

  let order: number[] = [];
  while (unexplored.length > 0) {
    for (let index = unexplored.pop(); index !== undefined; index = unexplored.pop()) {
      for (const input of graph.get(index).inputs) {
        for (
          let definition: Definition | undefined = input;
          definition;
          definition = search.foresee ? definition.otherwise : undefined
        ) {
          if (!definition.sure || !stock.has(definition.resource, definition.write)) chooseWriter(definition);
        }
      }
    }
    order = [...chosen].sort((a, b) => a - b);
    if (order.length > 1) spoiledInputs(graph, stock, order, chosen).forEach(chooseWriter);
  }
  return { order, missing };
}

/** Inputs that the kernel has now, but that one of these cells overwrites before the one that needs it has its turn. */
function spoiledInputs(
  graph: DependencyGraph,
  stock: Stock,
  order: readonly number[],
  chosen: ReadonlySet<number>,
): Definition[] {
  const isAtRisk = ({ sure, cellId }: Definition) => sure && cellId !== undefined && !chosen.has(graph.indexOf(cellId));
  if (!order.some((index) => graph.get(index).inputs.some(isAtRisk))) return [];
  const spoiled: Definition[] = [];
  const written = new Set<Resource>();
  const remade = new Set<Resource>();
  for (const index of order) {
    const { cellId, inputs, outputs } = graph.get(index);
    for (const definition of inputs) {
      const { resource, write } = definition;
      if (!isAtRisk(definition)) continue;
      const isOverwritten = written.has(resource) && !stock.survives(resource, write);
      // A value that holds an object is of no use once that object has been made anew.
      if (isOverwritten || write.leadsTo.some((held) => remade.has(held))) spoiled.push(definition);
    }
    for (const { resource, cellId: writerId } of outputs) {
      if (writerId !== cellId) continue;
      written.add(resource);
      if (isRegionOf(resource, cellId)) remade.add(resource);
    }
  }
  return spoiled;
}

/** Whether either side reads objects that the other makes or changes, so that their order matters. */
export function sharesObjects(node: CellNode, others: readonly CellNode[]): boolean {
  const regions = (definitions: readonly Definition[]) =>
    new Set(definitions.map(({ resource }) => resource).filter(isInObjects));
  const [read, written] = [regions(node.inputs), regions(node.outputs)];
  return others.some(
    ({ inputs, outputs }) =>
      outputs.some(({ resource }) => read.has(resource)) || inputs.some(({ resource }) => written.has(resource)),
  );
}
