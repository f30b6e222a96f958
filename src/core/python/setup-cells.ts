import type { CellNode, DependencyGraph } from '../dataflow/graph.ts';
import { detail, detailsOf } from './traits.ts';

/**
 * The cells that never ran, and that prepare libraries for those in `order` in ways which no name shows: `import a.b`,
 * `sys.path`, `%matplotlib`.
 */
export function findSetup(graph: DependencyGraph, order: readonly number[]): number[] {
  const usesLibrary = ({ facts, traits }: CellNode) => facts.modules.length + detailsOf(traits, 'library').length > 0;
  const users = order.filter((index) => usesLibrary(graph.get(index)));
  const isUsed = (library: string) => users.some((index) => graph.get(index).traits.has(detail('library', library)));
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
