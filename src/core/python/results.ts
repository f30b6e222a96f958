// IPython's names for earlier results: `_`, `__`, `___`, and `_5` or `Out[5]`. Nearly every cell would write them and
// few read them, so they are worked out only for a cell that reads one, from the cells above it.

import type { CellNode } from '../dataflow/graph.ts';
import type { Above, CellRun, Definition, Write } from '../dataflow/history.ts';
import { globalName, isInObjects, isName, isRegionOf, type Resource } from '../dataflow/resource.ts';
import type { Facts } from './analysis/facts.ts';
import { isResultName } from './analysis/signs.ts';
import { detail, detailsOf } from './traits.ts';

/** By each of the last three results' names, the execution counts under which IPython keeps the object that it holds. */
export type HeldResults = Readonly<Record<string, readonly number[] | undefined>>;

/** One of those names, with the execution count of the result that it should hold, if any. */
export type WantedResult = readonly [string, number | null];

const LAST_RESULTS = ['_', '__', '___'];

/** The same import gives the same thing, however often it runs. */
export function underscoreVersion({ facts, count }: CellRun): string {
  return facts.underscore?.statement ?? String(count);
}

function underscoreFrom(resource: Resource, { cellId, facts, run, current, blockedBy }: CellNode): Definition {
  const version = run?.facts.underscore ? underscoreVersion(run) : '?';
  const sure = current || version === facts.underscore?.statement;
  return { resource, cellId, sure, failure: blockedBy, write: { version, leadsTo: [], traits: ['underscore'] } };
}

/** A loaded cell shows its result, but has left none in the kernel. */
function lacksResult({ facts, run }: CellNode): boolean {
  return run?.loaded !== undefined && facts.result !== undefined;
}

function givesResult(node: CellNode): boolean {
  const { facts, run, current } = node;
  const isKnown = run?.facts === facts && !run.loaded && (current || !run.failure);
  return isKnown ? run.hasResult : facts.result !== undefined;
}

/** The regions that a cell's result may be a part of, as that of `df` is. */
function regionsInResult({ facts, inputs, outputs }: CellNode): Resource[] {
  const definitions = [...outputs, ...inputs];
  const writeOf = (name: string) => definitions.find(({ resource }) => resource === globalName(name))?.write;
  return (facts.result ?? []).flatMap((name) => writeOf(name)?.leadsTo.filter(isInObjects) ?? []);
}

/** Its version is the execution count. */
function resultFrom(resource: Resource, node: CellNode, nodes: readonly CellNode[]): Definition {
  const { cellId, facts, run, current, blockedBy, traits } = node;
  const leadsTo = [...regionsInResult(node), ...(facts.result ?? []).map(globalName)];
  const isMadeAnew = (region: Resource) =>
    nodes.some((maker) => isRegionOf(region, maker.cellId) && (maker.run?.count ?? 0) > (run?.count ?? 0));
  const sure = current && !lacksResult(node) && !leadsTo.some(isMadeAnew);
  const libraries = detailsOf(traits, 'library').map((name) => detail('library', name));
  const write: Write = { version: String(run?.count ?? '?'), leadsTo, traits: ['result', ...libraries] };
  return { resource, cellId, sure, failure: blockedBy, write };
}

function definitionOf(resource: Resource, nodes: readonly CellNode[]): Definition | undefined {
  const { name } = resource;
  // Once a cell has bound `_`, IPython leaves it alone.
  const binder = name === '_' && nodes.findLast(({ facts }) => facts.underscore);
  if (binder) return underscoreFrom(resource, binder);
  const node = LAST_RESULTS.includes(name)
    ? nodes.filter(givesResult).at(-name.length)
    : nodes.filter(({ source }) => source.trim() !== '')[Number(name.slice(1)) - 1];
  return node && resultFrom(resource, node, nodes);
}

/** `above` as this cell sees it. */
export function withResults(above: Above, facts: Facts): Above {
  if (!facts.traits.has('reads-results')) return above;
  const isOwnOut = above.get(globalName('Out')) !== undefined;
  const isResult = ({ name }: Resource) => isResultName(name) && (LAST_RESULTS.includes(name) || !isOwnOut);
  const find = (resource: Resource) =>
    isName(resource) && isResult(resource) ? definitionOf(resource, above.nodes()) : undefined;
  return { ...above, get: (resource) => above.get(resource) ?? find(resource) };
}

/** Those of the last three that the cell reads from IPython. */
export function resultsWanted(facts: Facts, above: Above): WantedResult[] {
  return LAST_RESULTS.filter((name) => facts.reads.has(name)).flatMap((name): WantedResult[] => {
    const write = above.get(globalName(name))?.write;
    if (!write) return [[name, null]];
    return write.traits.includes('result') ? [[name, Number(write.version)]] : [];
  });
}

/** Whether the kernel held another result than a run from the top would have. */
export function heldOtherResult({ name }: Resource, write: Write | undefined, held: HeldResults | undefined): boolean {
  const counts = held && LAST_RESULTS.includes(name) && held[name];
  if (!counts) return false;
  return write ? write.traits.includes('result') && !counts.includes(Number(write.version)) : counts.length > 0;
}

/** A number stands for a run, and is left so. But it means the same cell only while cells have run from the top. */
export function numberingNote(facts: Facts, above: Above): string | undefined {
  if (!facts.traits.has('reads-results') || above.get(globalName('Out'))) return undefined;
  const counts = [...facts.reads.keys()].flatMap((name) => /^_([1-9]\d*)$/.exec(name)?.[1] ?? []);
  const count = counts.find((each) => {
    const write = above.get(globalName(`_${each}`))?.write;
    return !write || (write.traits.includes('result') && write.version !== each);
  });
  return count && `It reads Out[${count}], which after a restart and a run from the top would be another result.`;
}
