import type { Above, CellRun, Definition, Write } from '../dataflow/history.ts';
import { ANY_NAME, globalName, isInObjects, isName, type Resource, region, setting } from '../dataflow/resource.ts';
import { addAll } from '../lists.ts';
import type { Bind, Facts } from './analysis/facts.ts';
import { traitsOfImport } from './analysis/signs.ts';
import { Use } from './analysis/use.ts';
import { isConnection, mayChangeDatabases, rowsUsed } from './databases.ts';
import { doubtsOf, Extent } from './doubts.ts';
import { isStandard, packageOf } from './libraries.ts';
import { type Reach, regionsUnder, sourcesOf, usesAtSource } from './reach.ts';
import { generatorsUsed, patchedPaths, patchesTo, qualify, registries } from './settings.ts';
import { detail, detailsOf } from './traits.ts';

/** The version of a value that a cell has yet to make. */
const UNKNOWN = '?';

type Changes = Map<Resource, 'likely' | 'possible'>;

/** What a cell may change besides the names that it binds. A change is likely if that is what the cell is for. */
export function guessChanges(facts: Facts, reached: Reach, above: Above): Changes {
  const { traits } = reached;
  const changes = guessChangesInPlace(facts, reached, above);
  for (const name of detailsOf(traits, 'binds')) changes.set(globalName(name), 'likely');
  const possible = [
    ...rowsUsed(facts, reached).keys(),
    ...detailsOf(traits, 'sets').map(setting),
    ...patchedPaths(facts, traits, above).map(patchesTo),
    ...registries(facts, traits, above),
    ...generatorsUsed(traits).filter((generator) => traits.has('seeds') || above.get(generator)),
    ...(traits.has('anything') ? [ANY_NAME] : []),
  ];
  for (const resource of possible) changes.set(resource, 'possible');
  return changes;
}

/** A library's function whose value is thrown away is called for what it does to its arguments, unless it shows them. */
function givenToBareCalls(facts: Facts, above: Above): Set<string> {
  const mayChangeThem = (path: string) => !isStandard(packageOf(path)) && !traitsOfImport(path).includes('shows');
  const calls = facts.bareCalls.filter(({ path }) => qualify(path, facts, above).some(mayChangeThem));
  const names = new Set(calls.flatMap(({ given }) => given));
  for (const name of names) addAll(names, facts.binds.get(name)?.shares ?? []);
  return names;
}

function guessChangesInPlace(facts: Facts, reached: Reach, above: Above): Changes {
  const { traits, inputs } = reached;
  const changes: Changes = new Map();
  const mayChange = ({ resource }: Definition) => changes.has(resource) || changes.set(resource, 'possible');
  const onlyQueries = traits.has('queries') && !mayChangeDatabases(traits);
  const writtenByFunctions = detailsOf(traits, 'uses').flatMap(({ name, use }) => (use >= Use.writes ? name : []));
  for (const [name, use] of usesAtSource(facts, reached)) {
    if (use === Use.looks && !traits.has('keeps-state')) continue;
    const isAimedAt = writtenByFunctions.includes(name) || (facts.uses.get(name) ?? Use.looks) >= Use.calls;
    const own = inputs.get(globalName(name))?.write.leadsTo ?? [];
    for (const definition of regionsUnder(name, reached)) {
      const { resource, write } = definition;
      if (onlyQueries && use < Use.writes && isConnection(write)) continue;
      // Calling a function leaves it as it was, whatever it does to its arguments.
      const isData = !write.traits.includes('function') || (isAimedAt && own.includes(resource));
      const isTouchy = write.traits.includes('keeps-state') || (use > Use.looks && write.traits.includes('volatile'));
      if (use >= Use.drives && isData) changes.set(resource, 'likely');
      else if ((use >= Use.calls && isData) || isTouchy) mayChange(definition);
    }
  }
  for (const name of givenToBareCalls(facts, above))
    for (const definition of regionsUnder(name, reached))
      if (!definition.write.traits.includes('function')) mayChange(definition);
  for (const { name, extent } of doubtsOf(facts, reached)) {
    for (const definition of regionsUnder(name, reached)) {
      const { traits } = definition.write;
      if (traits.includes('hides') || (extent === Extent.frames && !traits.includes('function'))) mayChange(definition);
    }
  }
  return changes;
}

/** The names that a cell binds and the regions that it makes for them, going by its source and its last run. */
export function guessBindings(
  cellId: string,
  facts: Facts,
  reached: Reach,
  run: CellRun | undefined,
): Map<Resource, Write> {
  const writes = new Map<Resource, Write>();
  const lateNames = [...reached.inputs.keys()].filter((each) => isName(each) && !facts.reads.has(each.name));
  // What `random` gives is plain numbers, which don't lead back to it.
  const libraries = detailsOf(reached.traits, 'library').flatMap((name) =>
    name === 'random' ? [] : detail('library', name),
  );

  const contentOf = (bind: Readonly<Bind>): Pick<Write, 'leadsTo' | 'traits'> => {
    const { code, volatile, mentions = [] } = bind;
    const sources = sourcesOf(bind, reached).map(globalName);
    const held = sources.flatMap((source) => (writes.get(source) ?? reached.inputs.get(source)?.write)?.leadsTo ?? []);
    const regions = held.filter(isInObjects);
    if (code)
      return {
        leadsTo: [...regions, ...Array.from(code.names, globalName)],
        traits: ['code', 'function', ...code.traits],
      };
    const traits = [...libraries, ...facts.code.traits, ...reached.codeTraits].filter(
      (trait) => trait !== 'function' && trait !== 'class',
    );
    if (reached.traits.has('stored-database')) traits.push('stored-database');
    if (volatile || reached.traits.has('volatile')) traits.push('volatile');
    return { leadsTo: [...regions, ...lateNames, ...[...facts.code.names, ...mentions].map(globalName)], traits };
  };

  for (const [name, bind] of facts.binds) {
    const { imported, constant, mentions = [] } = bind;
    if (imported !== undefined || constant) {
      const traits = imported ? traitsOfImport(imported) : (bind.sql ?? []);
      writes.set(globalName(name), { version: UNKNOWN, leadsTo: mentions.map(globalName), traits, imported });
      continue;
    }
    const [variable, own] = [globalName(name), region(cellId, name)];
    const { leadsTo, traits } = contentOf(bind);
    const earlier = [variable, own].flatMap((resource) => run?.writes.get(resource)?.leadsTo ?? []);
    const shared = [...new Set([...leadsTo, ...earlier])].filter((resource) => resource !== own);
    writes.set(variable, { version: UNKNOWN, leadsTo: [own, ...shared.filter(isInObjects)], traits: [] });
    writes.set(own, { version: UNKNOWN, leadsTo: shared.filter(isName), traits: [...new Set(traits)] });
  }
  return writes;
}
