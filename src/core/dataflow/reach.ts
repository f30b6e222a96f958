import type { Bind, Facts } from '../python/analysis/facts.ts';
import { addAll } from '../python/analysis/scope.ts';
import { traitsOfImport } from '../python/analysis/signs.ts';
import { further, through, Use } from '../python/analysis/use.ts';
import { mayRunWritingSql, resultsUsed } from './databases.ts';
import { type Above, ANY_NAME, isName, type Key, type Supply } from './history.ts';
import { meetsStrangers, optionsRead } from './settings.ts';
import { detailsOf, type Trait } from './traits.ts';

/** All that a cell can get at through the names that it reads. */
export interface Reach {
  readonly inputs: Map<Key, Supply | undefined>;
  readonly traits: ReadonlySet<Trait>;
  /** Those of the traits that come from other cells' functions. */
  readonly codeTraits: ReadonlySet<Trait>;
}

export function reach(facts: Facts, above: Above): Reach {
  const inputs = new Map<Key, Supply | undefined>();
  const traits = new Set(facts.traits);
  const codeTraits = new Set<Trait>();
  const ownNames = new Set<string>();

  const follow = (start: Key, moment: number): void => {
    const pending = [start];
    for (let key = pending.pop(); key !== undefined; key = pending.pop()) {
      if (inputs.has(key)) continue;
      // A function from another cell may find one of its globals already bound by this cell.
      const own = facts.binds.get(key);
      if (own && !ownNames.has(key)) {
        ownNames.add(key);
        pending.push(...(own.code?.names ?? []));
        addAll(traits, own.code?.traits ?? []);
        if (own.imported) addAll(traits, traitsOfImport(own.imported));
      }
      if (own?.certainFrom !== undefined && own.certainFrom < moment && !facts.reads.has(key)) continue;
      const supply = above.get(key);
      inputs.set(key, supply);
      const shadow = isName(key) && above.shadowing(key);
      if (shadow) inputs.set(ANY_NAME, shadow);
      if (!supply) continue;
      pending.push(...supply.write.keys);
      addAll(traits, supply.write.traits);
      if (supply.write.traits.includes('code')) addAll(codeTraits, supply.write.traits);
    }
  };

  for (const [name, moment] of facts.reads) follow(name, moment);
  if (traits.has('everything')) for (const name of above.names()) follow(name, -1);
  for (const name of traits.has('finds-classes') ? above.names() : []) {
    const regions = above.get(name)?.write.keys ?? [];
    const own = regions.find((key) => key.endsWith(`/${name}`));
    if (own && above.get(own)?.write.traits.includes('class')) follow(name, -1);
  }
  // A function that was patched into a library, or given to it as a formatter, reads globals like any other.
  for (const key of above.settingsWithCode()) {
    if (optionsRead(traits, { text: true, image: false }).includes(key)) follow(key, 0);
  }
  const reached = { inputs, traits, codeTraits };
  for (const [key, resumes] of resultsUsed(facts, reached)) if (resumes) inputs.set(key, above.get(key));
  if (mayRunWritingSql(traits)) traits.add('writes-sql');
  if (traits.has('stored-database')) traits.add('external');
  return reached;
}

/** `own` is the cell's `uses` or `inputUses`. This adds what its functions and those of other cells do. */
export function usesOf(own: Facts['uses'], facts: Facts, { inputs, traits }: Reach): Map<string, Use> {
  const uses = new Map(own);
  const raise = (name: string, use: Use) => uses.set(name, further(uses.get(name), use));
  for (const detail of detailsOf(traits, 'uses')) raise(detail.slice(2), Number(detail[0]) as Use);
  const byStrangers = meetsStrangers(traits) ? Use.calls : Use.looks;
  const onArguments = Math.max(byStrangers, ...detailsOf(traits, 'arguments').map(Number)) as Use;
  for (const [name, use] of uses) {
    const changesItself = [...(facts.methods.get(name) ?? [])].some((method) => traits.has(`method:${method}`));
    if (changesItself && use > Use.looks) raise(name, Use.writesDeep);
    else if (use >= Use.passes) raise(name, onArguments);
  }
  if (traits.has('anything')) for (const key of inputs.keys()) if (isName(key)) raise(key, Use.writesDeep);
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
