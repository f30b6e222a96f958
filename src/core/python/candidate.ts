import type { CellNode, DependencyGraph } from '../dataflow/graph.ts';
import type { Cell } from '../notebook/cell.ts';
import type { Candidate } from '../running/tracker.ts';
import { isAddress } from './analysis/effects.ts';
import { detailsOf, type Effect } from './traits.ts';

const knownEffects = new WeakMap<CellNode, readonly Effect[]>();

function effectsOf({ traits, facts, inputs }: CellNode): Effect[] {
  const found = new Set(detailsOf(traits, 'effect'));
  const values = traits.has('opens') ? [...facts.binds.values(), ...inputs.map(({ write }) => write)] : [];
  if (values.some(({ statement }) => isAddress(statement))) found.add('use the network');
  if (traits.has('writes-sql') && traits.has('external')) found.add('write to a database');
  return [...found];
}

export function candidateOf(graph: DependencyGraph, index: number): Candidate {
  const node = graph.get(index);
  const effects = knownEffects.get(node) ?? effectsOf(node);
  knownEffects.set(node, effects);
  return { cell: graph.cells[index] as Cell, edited: node.run !== undefined && node.run.facts !== node.facts, effects };
}
