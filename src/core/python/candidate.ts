import type { CellNode, DependencyGraph } from '../dataflow/graph.ts';
import type { Cell } from '../notebook/cell.ts';
import type { Candidate } from '../running/tracker.ts';
import { isAddress } from './analysis/effects.ts';
import { meetsStrangers } from './settings.ts';
import { detailsOf, type Effect } from './traits.ts';

const knownEffects = new WeakMap<CellNode, readonly Effect[]>();

function effectsOf(node: CellNode): Effect[] {
  const { traits, facts, inputs } = node;
  const found = new Set(detailsOf(traits, 'effect'));
  const values = traits.has('opens') ? [...facts.binds.values(), ...inputs.map(({ write }) => write)] : [];
  if (values.some(({ statement }) => isAddress(statement))) found.add('use the network');
  if (traits.has('writes-sql') && traits.has('external')) found.add('write to a database');
  return [...found].filter((effect) => !(effect.endsWith(' files') && hasShownAll(node)));
}

function hasRunThrough({ run, facts }: CellNode): boolean {
  return run?.facts === facts && !run.failure;
}

/** Its last run would have shown any write to a file that it can make. */
function hasShownAll(node: CellNode): boolean {
  return hasRunThrough(node) && !node.traits.has('branches') && !meetsStrangers(node.traits);
}

export function candidateOf(graph: DependencyGraph, index: number): Candidate {
  const node = graph.get(index);
  const effects = knownEffects.get(node) ?? effectsOf(node);
  knownEffects.set(node, effects);
  const { run, facts } = node;
  const edited = run !== undefined && run.facts !== facts;
  return { cell: graph.cells[index] as Cell, edited, effects, isMalformed: !facts.parses && !hasRunThrough(node) };
}
