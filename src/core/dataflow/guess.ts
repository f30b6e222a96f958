import type { Bind, Facts } from '../python/analysis/facts.ts';
import { traitsOfImport } from '../python/analysis/signs.ts';
import { Use } from '../python/analysis/use.ts';
import { isConnection, mayChangeDatabases, resultsUsed } from './databases.ts';
import { doubtsOf, Extent } from './doubts.ts';
import {
  type Above,
  ANY_NAME,
  type CellRun,
  isName,
  isRegion,
  type Key,
  regionKey,
  regionsUnder,
  type Write,
} from './history.ts';
import { type Reach, sourcesOf, usesAtSource } from './reach.ts';
import { generatorsUsed, patchedPaths, patchesKey, registries } from './settings.ts';
import { detailsOf } from './traits.ts';

/** The version of a value that a cell has yet to make. */
const UNKNOWN = '?';

/** By key, what a cell may change besides the names that it binds, and whether that is what it is for. */
export function guessChanges(facts: Facts, reached: Reach, above: Above): Map<Key, 'likely' | 'possible'> {
  const { traits, inputs } = reached;
  const changes = new Map<Key, 'likely' | 'possible'>();
  const keepsState = traits.has('keeps-state');
  const onlyQueries = traits.has('queries') && !mayChangeDatabases(traits);
  for (const [name, use] of usesAtSource(facts, reached)) {
    if (use === Use.looks && !keepsState) continue;
    const regions = regionsUnder(name, inputs);
    const isTouchy = ({ write }: (typeof regions)[number]) =>
      write.traits.includes('keeps-state') || (use > Use.looks && write.traits.includes('volatile'));
    const byFunction = traits.has(`uses:${Use.writes}:${name}`) || traits.has(`uses:${Use.writesDeep}:${name}`);
    const isAimedAt = byFunction || (facts.uses.get(name) ?? Use.looks) >= Use.calls;
    const own = inputs.get(name)?.write.keys ?? [];
    for (const region of regions) {
      if (onlyQueries && use < Use.writes && isConnection(region.write)) continue;
      // Calling a function leaves it as it was, whatever it does to its arguments.
      const isCode = region.write.traits.includes('function') && !(isAimedAt && own.includes(region.key));
      if (use >= Use.drives && !isCode) changes.set(region.key, 'likely');
      else if (((use >= Use.calls && !isCode) || isTouchy(region)) && !changes.has(region.key))
        changes.set(region.key, 'possible');
    }
  }
  for (const { name, extent } of doubtsOf(facts, reached)) {
    for (const { key, write } of regionsUnder(name, inputs)) {
      const isInDoubt =
        write.traits.includes('hides') || (extent === Extent.frames && !write.traits.includes('function'));
      if (isInDoubt && !changes.has(key)) changes.set(key, 'possible');
    }
  }
  for (const key of resultsUsed(facts, reached).keys()) changes.set(key, 'possible');
  for (const name of detailsOf(traits, 'binds')) changes.set(name, 'likely');
  for (const name of detailsOf(traits, 'sets')) changes.set(`@${name}`, 'possible');
  for (const path of patchedPaths(facts, traits, above)) changes.set(patchesKey(path), 'possible');
  for (const key of registries(facts, traits, above)) changes.set(key, 'possible');
  for (const key of generatorsUsed(traits)) if (traits.has('seeds') || above.get(key)) changes.set(key, 'possible');
  if (traits.has('anything')) changes.set(ANY_NAME, 'possible');
  return changes;
}

/** The names that a cell binds and the regions that it makes for them, going by its source and its last run. */
export function guessBindings(cellId: string, facts: Facts, reached: Reach, run: CellRun | undefined): Map<Key, Write> {
  const writes = new Map<Key, Write>();
  const lateNames = [...reached.inputs.keys()].filter((key) => isName(key) && !facts.reads.has(key));
  const libraries = [...reached.traits].filter((trait) => trait.startsWith('library:') && trait !== 'library:random');

  const contentOf = (bind: Readonly<Bind>): Pick<Write, 'keys' | 'traits'> => {
    const { code, volatile, mentions = [] } = bind;
    const held = sourcesOf(bind, reached).flatMap(
      (source) => (writes.get(source) ?? reached.inputs.get(source)?.write)?.keys ?? [],
    );
    const keys = held.filter(isRegion);
    if (code) return { keys: [...keys, ...code.names], traits: ['code', 'function', ...code.traits] };
    const traits = [...libraries, ...facts.code.traits, ...reached.codeTraits].filter(
      (trait) => trait !== 'function' && trait !== 'class',
    );
    if (reached.traits.has('stored-database')) traits.push('stored-database');
    if (volatile || reached.traits.has('volatile')) traits.push('volatile');
    return { keys: [...keys, ...facts.code.names, ...lateNames, ...mentions], traits };
  };

  for (const [name, bind] of facts.binds) {
    const { imported, constant, mentions = [] } = bind;
    if (imported !== undefined || constant) {
      writes.set(name, {
        version: UNKNOWN,
        keys: mentions,
        traits: imported ? traitsOfImport(imported) : (bind.sql ?? []),
        imported,
      });
      continue;
    }
    const region = regionKey(cellId, name);
    const { keys, traits } = contentOf(bind);
    const earlier = [name, region].flatMap((key) => run?.writes.get(key)?.keys ?? []);
    const shared = [...new Set([...keys, ...earlier])].filter((key) => key !== region);
    writes.set(name, { version: UNKNOWN, keys: [region, ...shared.filter(isRegion)], traits: [] });
    writes.set(region, { version: UNKNOWN, keys: shared.filter(isName), traits: [...new Set(traits)] });
  }
  return writes;
}
