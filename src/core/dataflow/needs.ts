// What has to run for a cell to get its inputs. Cells go by their indexes in the graph.

import type { DependencyGraph } from './graph.ts';
import { isRegion, isRegionOf, type Key, type Supply, type Write } from './history.ts';
import type { Step } from './step.ts';

/** What the kernel holds, or can put back without running anything. */
export interface Stock {
  has(key: Key, write: Write): boolean;
  /** Whether it will still be there after another cell has written the key. */
  survives(key: Key, write: Write): boolean;
}

export interface Search {
  /** Also finds what will be needed if a cell turns out not to write what it may. */
  readonly foresee?: boolean;
  /** The cells that will have run by then. */
  readonly given?: ReadonlySet<number>;
  mayRun?(index: number): boolean;
}

export interface Needs {
  /** The targets and what they need, in notebook order. */
  readonly order: readonly number[];
  /** A cell that is needed too, and may not run. */
  readonly missing: number | undefined;
}

export function findNeeds(graph: DependencyGraph, stock: Stock, targets: Iterable<number>, search: Search = {}): Needs {
  const chosen = new Set(targets);
  const unexplored = [...chosen];
  let missing: number | undefined;

  const chooseWriter = ({ cellId }: Supply): void => {
    const index = graph.indexOf(cellId);
    if (index < 0 || chosen.has(index) || search.given?.has(index)) return;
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
        for (let supply: Supply | undefined = input; supply; supply = search.foresee ? supply.otherwise : undefined) {
          if (!supply.sure || !stock.has(supply.key, supply.write)) chooseWriter(supply);
        }
      }
    }
    order = [...chosen].sort((a, b) => a - b);
    if (order.length > 1) spoiledInputs(graph, stock, order).forEach(chooseWriter);
  }
  return { order, missing };
}

/** Inputs that the kernel has now, but that one of these cells overwrites before the one that needs it has its turn. */
function spoiledInputs(graph: DependencyGraph, stock: Stock, order: readonly number[]): Supply[] {
  const spoiled: Supply[] = [];
  const written = new Set<Key>();
  const remade = new Set<Key>();
  for (const index of order) {
    const { cellId, inputs, outputs } = graph.get(index);
    for (const supply of inputs) {
      const { key, write, sure } = supply;
      if (!sure) continue;
      const isOverwritten = written.has(key) && !stock.survives(key, write);
      // A value that holds an object is of no use once that object has been made anew.
      if (isOverwritten || write.keys.some((held) => remade.has(held))) spoiled.push(supply);
    }
    for (const { key, cellId: writerId } of outputs) {
      if (writerId !== cellId) continue;
      written.add(key);
      if (isRegionOf(key, cellId)) remade.add(key);
    }
  }
  return spoiled;
}

/** Whether either side reads objects that the other makes or changes, so that their order matters. */
export function sharesObjects(step: Step, others: readonly Step[]): boolean {
  const regions = (supplies: readonly Supply[]) => new Set(supplies.map(({ key }) => key).filter(isRegion));
  const [read, written] = [regions(step.inputs), regions(step.outputs)];
  return others.some(
    ({ inputs, outputs }) => outputs.some(({ key }) => read.has(key)) || inputs.some(({ key }) => written.has(key)),
  );
}

/** Cells that never ran and that prepare libraries in ways which no name shows: `import a.b`, `sys.path`, `%matplotlib`. */
export function findSetup(graph: DependencyGraph, order: readonly number[]): number[] {
  const usesLibrary = ({ facts, traits }: Step) =>
    facts.modules.length > 0 || [...traits].some((trait) => trait.startsWith('library:'));
  const users = order.filter((index) => usesLibrary(graph.get(index)));
  const isUsed = (library: string) => users.some((index) => graph.get(index).traits.has(`library:${library}`));
  const setup: number[] = [];
  for (let index = 0; index < (users.at(-1) ?? 0); index++) {
    const facts = graph.runs[index] ? undefined : graph.at(index)?.facts;
    if (!facts) continue;
    const packages = facts.modules.flatMap((module) => (module.includes('.') ? module.split('.', 1) : []));
    const extendsOne = packages.some((root) => facts.binds.get(root)?.imported === root && isUsed(root));
    if (extendsOne || facts.traits.has('setup')) setup.push(index);
  }
  return setup;
}
