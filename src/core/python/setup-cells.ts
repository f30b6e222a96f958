import type { CellNode, DependencyGraph } from '../dataflow/graph.ts';
import { packageOf } from './libraries.ts';
import { detail, detailsOf } from './traits.ts';

/**
 * The cells that never ran, and that prepare libraries for those in `order` in ways which no name shows: `import a.b`,
 * `sys.path`, `%matplotlib`.
 */
export function findSetup(graph: DependencyGraph, order: readonly number[]): number[] {
  const last = order.at(-1) ?? 0;
  // With no file read, none of the user's own modules is loaded.
  const mayBeSetup = (index: number) => !graph.named[index] && (!graph.runs[index] || graph.given.size > 0);
  if (!graph.cells.some((_, index) => index < last && mayBeSetup(index))) return [];
  const usesLibrary = ({ facts, traits }: CellNode) => facts.modules.length + detailsOf(traits, 'library').length > 0;
  const users = order.filter((index) => usesLibrary(graph.get(index)));
  const isUsed = (library: string) => users.some((index) => graph.get(index).traits.has(detail('library', library)));
  const setup: number[] = [];
  for (let index = 0; index < (users.at(-1) ?? 0); index++) {
    const [run, node] = [graph.runs[index], graph.at(index)];
    // One of the user's own modules is unloaded when its file changes.
    const isUnloaded =
      node?.current === false &&
      node.source === run?.facts.source &&
      [...run.writes.values()].some(({ files }) => files);
    const facts = !run || isUnloaded ? node?.facts : undefined;
    if (!facts) continue;
    const packages = facts.modules.filter((module) => module.includes('.')).map(packageOf);
    const extendsOne = packages.some((root) => facts.binds.get(root)?.imported === root && isUsed(root));
    if (extendsOne || (!run && facts.traits.has('setup'))) setup.push(index);
  }
  return setup;
}
