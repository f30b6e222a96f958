// Which of the state in libraries a cell depends on, and which it changes.

import type { Above } from '../dataflow/history.ts';
import { globalName, moduleState, type Resource, setting } from '../dataflow/resource.ts';
import type { Facts } from './analysis/facts.ts';
import { type Cells, isStandard, isWellKnown, packageOf, SETTINGS } from './libraries.ts';
import { detailsOf, type Trait } from './traits.ts';

/** What a cell showed. Before it has run, it may show anything. */
export interface Shown {
  readonly text: boolean;
  readonly image: boolean;
}

export const NOTHING_SHOWN: Shown = { text: false, image: false };
export const TEXT_SHOWN: Shown = { text: true, image: false };

const OPTIONS = SETTINGS.filter((each) => each['seeded-by'] === undefined);
const GENERATORS = SETTINGS.filter((each) => each['seeded-by'] !== undefined);

export function isGenerator({ name }: Resource): boolean {
  return GENERATORS.some((each) => each.name === name);
}

/** Whether code can reach a library that may do anything to what it is given. */
export function meetsStrangers(traits: Iterable<Trait>): boolean {
  return !detailsOf(traits, 'library').every(isWellKnown);
}

/** The setting that holds all that cells have assigned in this path's package. */
export function patchesTo(path: string): Resource {
  return setting(`what was assigned in ${packageOf(path)}`);
}

/** `np.random.seed` as `numpy.random.seed`, if it starts with something imported. */
export function qualify(path: string, facts: Facts, above: Above): string[] {
  const [root = '', ...rest] = path.split('.');
  const own = facts.binds.get(root);
  const earlier = own ? undefined : above.get(globalName(root))?.write;
  const start = own?.imported ?? earlier?.imported ?? earlier?.alias ?? (own && aliasOf(root, facts, above));
  return start === undefined ? [] : [[start, ...rest].join('.')];
}

/** What a name that the cell binds stands for, if that lies in a module. */
export function aliasOf(name: string, facts: Facts, above: Above): string | undefined {
  const path = facts.binds.get(name)?.alias;
  // One step is followed within a cell, which keeps clear of `a = b` and `b = a`.
  const leadsOn = facts.binds.get(packageOf(path ?? ''))?.alias !== undefined;
  return path === undefined || leadsOn ? undefined : qualify(path, facts, above)[0];
}

/** The attributes of modules and their classes that a cell assigns to. */
export function patchedPaths(facts: Facts, traits: ReadonlySet<Trait>, above: Above): string[] {
  const paths = detailsOf(traits, 'stores').flatMap((path) => qualify(path, facts, above));
  // Imports change the first as they go, and would not do so again. The second is no list, as in `np.append(xs, 1)`.
  return paths.filter((path) => !/^sys\.(path|modules|meta_path)\b|^\w+\.\[\]$/.test(path));
}

/** The libraries that a cell registers something with. */
export function registries(facts: Facts, traits: ReadonlySet<Trait>, above: Above): Resource[] {
  const paths = detailsOf(traits, 'registers').flatMap((path) => qualify(path, facts, above));
  return paths.map((path) => moduleState(packageOf(path)));
}

/** The generators that a cell seeds before it can have drawn from them, so that their earlier state doesn't matter. */
export function seededFirst(facts: Facts, above: Above): Resource[] {
  const paths = facts.seedsFirst.flatMap((path) => qualify(path, facts, above));
  return GENERATORS.flatMap((each) => (paths.includes(each['seeded-by'] ?? '') ? setting(each.name) : []));
}

function usesFitting({ using, 'using-any-but': excepted }: Cells, libraries: readonly string[]): boolean {
  if (using) return libraries.some((library) => using.has(library));
  return !excepted || libraries.some((library) => !isStandard(library) && !excepted.has(library));
}

function optionsWhere(traits: ReadonlySet<Trait>, fits: (cells: Cells) => boolean): Resource[] {
  const libraries = detailsOf(traits, 'library');
  const affecting = OPTIONS.filter(({ affects }) => affects.some((kind) => fits(kind) && usesFitting(kind, libraries)));
  const names = [...detailsOf(traits, 'needs'), ...detailsOf(traits, 'sets'), ...affecting.map(({ name }) => name)];
  return [...names.map(setting), patchesTo('builtins'), ...libraries.map(patchesTo), ...libraries.map(moduleState)];
}

/** The options that a cell's result can depend on. Draws from a generator are observed instead. */
export function optionsRead(traits: ReadonlySet<Trait>, shown: Shown): Resource[] {
  const does = {
    'making text': shown.text || traits.has('formats'),
    'showing text': shown.text,
    'showing an image': shown.image,
    drawing: traits.has('draws'),
  };
  const options = optionsWhere(traits, ({ when }) => when === undefined || does[when]);
  return shown.text ? [...options, patchesTo('IPython')] : options;
}

/** The options that a cell's own code could change, unlike a module that it imports. */
export function optionsInReach(traits: ReadonlySet<Trait>): Resource[] {
  return optionsWhere(traits, (kind) => (kind.using ?? kind['using-any-but']) !== undefined);
}

/** The generators that a cell appears to seed or draw from. */
export function generatorsUsed(traits: ReadonlySet<Trait>): Resource[] {
  const [libraries, strangers] = [detailsOf(traits, 'library'), meetsStrangers(traits)];
  const mayDraw = strangers || traits.has('draws') || traits.has('seeds');
  const alwaysDraws = ({ using, when }: Cells) => using !== undefined && when !== 'drawing';
  const isUsed = (kind: Cells) => (mayDraw || alwaysDraws(kind)) && usesFitting(kind, libraries);
  // A helper such as `set_seed` may seed them all.
  const used = strangers && traits.has('seeds') ? GENERATORS : GENERATORS.filter(({ affects }) => affects.some(isUsed));
  return used.map(({ name }) => setting(name));
}
