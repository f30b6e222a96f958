import type { Above, CellRun, Definition } from '../dataflow/history.ts';
import { ANY_NAME, globalName, isInObjects, isName, namesAmong, type Resource } from '../dataflow/resource.ts';
import { addAll } from '../lists.ts';
import type { Bind, Facts } from './analysis/facts.ts';
import { traitsOfImport } from './analysis/signs.ts';
import { further, through, Use } from './analysis/use.ts';
import { mayRunWritingSql, rowsUsed } from './databases.ts';
import { meetsStrangers, optionsRead, TEXT_SHOWN } from './settings.ts';
import { detail, detailsOf, type Trait } from './traits.ts';

/** All that a cell can get at through the names that it reads. */
export interface Reach {
  readonly inputs: Map<Resource, Definition | undefined>;
  readonly traits: ReadonlySet<Trait>;
  /** Those of the traits that come from other cells' functions. */
  readonly codeTraits: ReadonlySet<Trait>;
}

/** `alsoRead` is what the cell has been seen to read besides. */
export function reach(facts: Facts, above: Above, alsoRead: Iterable<Resource>): Reach {
  const inputs = new Map<Resource, Definition | undefined>();
  const traits = new Set(facts.traits);
  const codeTraits = new Set<Trait>();
  const ownNames = new Set<string>();

  /** A function from another cell may find one of its globals already bound by this cell. */
  const isBoundHere = (name: string, moment: number, pending: Resource[]): boolean => {
    const own = facts.binds.get(name);
    if (own && !ownNames.has(name)) {
      ownNames.add(name);
      for (const read of own.code?.names ?? []) pending.push(globalName(read));
      addAll(traits, own.code?.traits ?? []);
      if (own.imported) addAll(traits, traitsOfImport(own.imported));
    }
    return own?.certainFrom !== undefined && own.certainFrom < moment && !facts.reads.has(name);
  };
  const follow = (start: Resource, moment: number): void => {
    const pending = [start];
    for (let resource = pending.pop(); resource; resource = pending.pop()) {
      if (inputs.has(resource) || (isName(resource) && isBoundHere(resource.name, moment, pending))) continue;
      const definition = above.get(resource);
      inputs.set(resource, definition);
      const shadow = shadowOf(resource, above);
      if (shadow) inputs.set(ANY_NAME, shadow);
      if (!definition) continue;
      const { write } = definition;
      pending.push(...write.leadsTo);
      addAll(traits, write.traits);
      if (write.traits.includes('code')) addAll(codeTraits, write.traits);
    }
  };

  for (const [name, moment] of facts.reads) follow(globalName(name), moment);
  for (const resource of alsoRead) follow(resource, Infinity);
  for (const name of traits.has('queries') ? detailsOf(traits, 'table') : []) follow(globalName(name), Infinity);
  if (traits.has('everything')) for (const name of above.names()) follow(name, -1);
  if (traits.has('finds-classes')) for (const name of above.names()) if (isClass(name, above)) follow(name, -1);
  // A function that was patched into a library, or given to it as a formatter, reads globals like any other.
  for (const each of above.settingsWithCode()) if (optionsRead(traits, TEXT_SHOWN).includes(each)) follow(each, 0);
  const reached = { inputs, traits, codeTraits };
  for (const [rows, resumes] of rowsUsed(facts, reached)) if (resumes) inputs.set(rows, above.get(rows));
  if (mayRunWritingSql(traits)) traits.add('writes-sql');
  // Like an unknown library, other processes may open any file that the cell mentions.
  if (traits.has('workers')) traits.add(detail('library', 'multiprocessing'));
  if (traits.has('stored-database')) traits.add('external');
  return reached;
}

/** A cell that may have bound the name unseen. None is taken to do that to `print`, which nearly every cell reads. */
export function shadowOf(resource: Resource, above: Above): Definition | undefined {
  return isName(resource) && resource.name !== 'print' ? above.shadowing(resource) : undefined;
}

function isClass(name: Resource, above: Above): boolean {
  const own = above.get(name)?.write.leadsTo.find((each) => isInObjects(each) && each.name === name.name);
  return own !== undefined && above.get(own)?.write.traits.includes('class') === true;
}

/** The regions that a name's value is made of, nearest first. */
export function regionsUnder(name: string, { inputs }: Reach): Definition[] {
  const found = new Set<Definition>();
  const add = (holder: Definition | undefined) => {
    for (const resource of holder?.write.leadsTo ?? []) {
      const region = isInObjects(resource) && inputs.get(resource);
      if (region) found.add(region);
    }
  };
  add(inputs.get(globalName(name)));
  for (const region of found) add(region);
  return [...found];
}

/** `own` is the cell's `uses` or `inputUses`. This adds what its functions and those of other cells do. */
export function usesOf(own: Facts['uses'], facts: Facts, { inputs, traits }: Reach): Map<string, Use> {
  const uses = new Map(own);
  const raise = (name: string, use: Use) => uses.set(name, further(uses.get(name), use));
  for (const { name, use } of detailsOf(traits, 'uses')) raise(name, use);
  const byStrangers = meetsStrangers(traits) ? Use.calls : Use.looks;
  const onArguments = detailsOf(traits, 'arguments').reduce(further, byStrangers);
  for (const [name, use] of uses) {
    const changesItself = [...(facts.methods.get(name) ?? [])].some((method) => traits.has(detail('method', method)));
    if (changesItself && use > Use.looks) raise(name, Use.writesDeep);
    else if (use >= Use.passes) raise(name, onArguments);
  }
  if (traits.has('anything')) for (const name of namesAmong(inputs.keys())) raise(name, Use.writesDeep);
  return uses;
}

/** The names whose objects one of the cell's own may share, counting what a function may have given back. */
export function sourcesOf({ shares, given }: Readonly<Bind>, { traits }: Reach): readonly string[] {
  if (!given) return shares;
  return [...shares, ...detailsOf(traits, 'returns'), ...(traits.has('returns-argument') ? given : [])];
}

/** How far a cell goes with each of its inputs, also by way of its own names. */
export function usesAtSource(facts: Facts, reached: Reach): Map<string, Use> {
  const all = usesOf(facts.uses, facts, reached);
  const ofInputs = usesOf(facts.inputUses, facts, reached);
  for (const [name, bind] of [...facts.binds].reverse()) {
    const use = all.get(name);
    if (use === undefined) continue;
    for (const source of sourcesOf(bind, reached)) {
      for (const uses of [all, ofInputs]) uses.set(source, further(uses.get(source), through(use)));
    }
  }
  return ofInputs;
}

/** What a cell's last run read unannounced, as far as its source still suggests that. */
export function readBefore(facts: Facts, run: CellRun | undefined): readonly Resource[] {
  if (!run || run.facts === facts) return run?.alsoRead ?? [];
  const isSpelledOut = (source: string, { name }: Resource) => source.includes(name.slice(name.lastIndexOf('/') + 1));
  return run.alsoRead.filter((resource) => isSpelledOut(facts.source, resource));
}
