import { globalName, namesAmong } from '../dataflow/resource.ts';
import type { Facts } from './analysis/facts.ts';
import { commandsIn } from './analysis/magics.ts';
import { Use } from './analysis/use.ts';
import { mayChangeDatabases } from './databases.ts';
import { doubtsOf } from './doubts.ts';
import { isWellKnown } from './libraries.ts';
import type { Expectations } from './observation.ts';
import { type Reach, usesOf } from './reach.ts';
import { optionsInReach, patchesTo } from './settings.ts';
import { detail, detailsOf } from './traits.ts';

/** `patches` are the paths in modules that the cell assigns to. */
export function expectationsOf(cellId: string, facts: Facts, reached: Reach, patches: readonly string[]): Expectations {
  const { inputs, traits } = reached;
  const isInput = (name: string) => inputs.has(globalName(name));
  const binds = [...facts.binds];
  const namesOf = (chosen: typeof binds) => chosen.map(([name]) => name);
  const beyondLooking = (own: Facts['uses']) => [...usesOf(own, facts, reached)].filter(([, use]) => use > Use.looks);
  const uncertain = binds.filter(([name, bind]) => bind.certainFrom === undefined && !isInput(name));
  const imports = binds.flatMap(([name, { imported }]) => (imported ? [[name, imported] as const] : []));
  const libraries = detailsOf(traits, 'library');
  const strangers = libraries.filter((library) => !isWellKnown(library));
  const runsCommands = traits.has(detail('effect', 'run a shell command'));
  return {
    cellId,
    reads: namesAmong(inputs.keys()),
    uses: beyondLooking(facts.uses),
    inputUses: beyondLooking(facts.inputUses),
    methods: [...facts.methods].flatMap(([name, methods]) => (isInput(name) ? [[name, [...methods]] as const] : [])),
    doubts: doubtsOf(facts, reached),
    changesDatabases: mayChangeDatabases(traits),
    queries: traits.has('queries'),
    readsSql: traits.has('reads-sql'),
    sizesFiles: traits.has('sizes-files'),
    binds: namesOf(binds.filter(([, bind]) => bind.certainFrom !== undefined)),
    mayBind: traits.has('everything') ? [] : namesOf(uncertain),
    replaces: [...namesOf(binds), ...detailsOf(traits, 'binds')].filter((name) => !facts.deletes.has(name)),
    aliases: namesOf(binds.filter(([, bind]) => bind.shares.length > 0)),
    imports,
    modules: [...facts.modules, ...imports.map(([, path]) => path), ...detailsOf(traits, 'imports')],
    stars: facts.stars,
    libraries,
    strangers,
    runsCommands,
    texts: runsCommands || strangers.length > 0 ? detailsOf(traits, 'text') : [],
    commands: runsCommands ? commandsIn(facts.source) : [],
    patches: patches.map((path) => [patchesTo(path).name, path]),
    maySet: [...optionsInReach(traits), ...patches.map(patchesTo)].map(({ name }) => name),
  };
}
