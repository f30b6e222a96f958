import type { Facts } from '../python/analysis/facts.ts';
import { wordSet } from '../python/analysis/use.ts';
import type { Above, Key } from './history.ts';
import { detailsOf, type Trait } from './traits.ts';

/** What a cell showed. Before it has run, it may show anything. */
export interface Shown {
  readonly text: boolean;
  readonly image: boolean;
}

// These have no part in what numpy, pandas or matplotlib do. Any other library might.
const STANDARD = wordSet(`
  __future__ abc argparse array ast asyncio base64 bisect builtins calendar cmath collections concurrent contextlib copy
  csv dataclasses datetime decimal enum fractions functools gc glob gzip hashlib heapq importlib inspect io itertools
  json logging math numbers operator os pathlib pickle pprint queue random re shutil sqlite3 statistics string struct
  subprocess sys tempfile textwrap threading time timeit types typing unittest urllib uuid warnings weakref`);
const BELOW_PANDAS = wordSet('numpy scipy matplotlib');
/** Each has one setting, of its own name. */
const CONFIGURED = wordSet('decimal logging sklearn');
const PLOTTING = wordSet('matplotlib seaborn pylab mpl_toolkits');

function isStandard(library: string): boolean {
  return library.startsWith('_') || STANDARD.has(library);
}

const SCIENTIFIC = wordSet(`
  numpy scipy pandas polars pyarrow dateutil pytz sympy sklearn statsmodels patsy xgboost lightgbm IPython ipywidgets
  plotly altair bokeh cycler tqdm duckdb sqlalchemy networkx`);

/** Whether it is known which of its functions change what they are given, or draw random numbers. */
function isWellKnown(library: string): boolean {
  return isStandard(library) || PLOTTING.has(library) || SCIENTIFIC.has(library);
}

/** Whether code can reach a library that may do anything to what it is given. */
export function meetsStrangers(traits: Iterable<Trait>): boolean {
  return !detailsOf(traits, 'library').every(isWellKnown);
}

const SEEDERS: Readonly<Record<string, Key>> = {
  'random.seed': '@random',
  'numpy.random.seed': '@numpy.random',
  'torch.manual_seed': '@torch.random',
};
export const GENERATORS: ReadonlySet<Key> = new Set(Object.values(SEEDERS));

/** What one of the user's own modules holds, or a library has had registered. Only a restart puts it back. */
export function moduleKey(library: string): Key {
  return `@module:${library}`;
}

/** The figure that pyplot draws on, where the backend leaves it open from cell to cell. */
export const CURRENT_FIGURE: Key = moduleKey("pyplot's current figure");

export function isModuleKey(key: Key): boolean {
  return key.startsWith(moduleKey(''));
}

export function patchesKey(path: string): Key {
  return `@patches:${path.split('.')[0]}`;
}

/** `np.random.seed` as `numpy.random.seed`, if it starts with something imported. */
function qualify(path: string, facts: Facts, above: Above): string[] {
  const [root = '', ...rest] = path.split('.');
  const own = facts.binds.get(root);
  const earlier = own ? undefined : above.get(root)?.write;
  const start = own?.imported ?? earlier?.imported ?? earlier?.alias ?? (own && aliasOf(root, facts, above));
  return start === undefined ? [] : [[start, ...rest].join('.')];
}

/** What a name that the cell binds stands for, if that lies in a module. */
export function aliasOf(name: string, facts: Facts, above: Above): string | undefined {
  const path = facts.binds.get(name)?.alias;
  // One step is followed within a cell, which keeps clear of `a = b` and `b = a`.
  const leadsOn = facts.binds.get(path?.split('.')[0] ?? '')?.alias !== undefined;
  return path === undefined || leadsOn ? undefined : qualify(path, facts, above)[0];
}

/** The attributes of modules and their classes that a cell assigns to. */
export function patchedPaths(facts: Facts, traits: ReadonlySet<Trait>, above: Above): string[] {
  const paths = detailsOf(traits, 'stores').flatMap((path) => qualify(path, facts, above));
  // Imports change these as they go, and would not do so again.
  return paths.filter((path) => !/^sys\.(path|modules|meta_path)\b/.test(path));
}

/** The libraries that a cell registers something with. */
export function registries(facts: Facts, traits: ReadonlySet<Trait>, above: Above): Key[] {
  const paths = detailsOf(traits, 'registers').flatMap((path) => qualify(path, facts, above));
  return paths.map((path) => moduleKey(path.split('.')[0] ?? ''));
}

/** The generators that a cell seeds before it can have drawn from them, so that their earlier state doesn't matter. */
export function seededFirst(facts: Facts, above: Above): Key[] {
  return facts.seedsFirst.flatMap((path) => qualify(path, facts, above)).flatMap((path) => SEEDERS[path] ?? []);
}

/** The options that a cell's result can depend on. Draws from a generator are observed instead. */
export function optionsRead(traits: ReadonlySet<Trait>, shown: Shown): Key[] {
  const keys = [...detailsOf(traits, 'needs'), ...detailsOf(traits, 'sets')].map((name) => `@${name}`);
  const makesText = shown.text || traits.has('formats');
  keys.push(patchesKey('builtins'), '@warnings');
  if (shown.text) keys.push('@precision', patchesKey('IPython'));
  if (shown.image) keys.push('@matplotlib', '@figure-formats');
  for (const library of detailsOf(traits, 'library')) {
    keys.push(patchesKey(library), moduleKey(library));
    if (CONFIGURED.has(library)) keys.push(`@${library}`);
    if (isStandard(library)) continue;
    keys.push('@numpy.errors');
    if (makesText) keys.push('@numpy.printing');
    if (PLOTTING.has(library)) keys.push('@matplotlib');
    if (!BELOW_PANDAS.has(library)) keys.push('@pandas.options');
    if (!BELOW_PANDAS.has(library) && makesText) keys.push('@pandas.display');
  }
  return keys;
}

/** The generators that a cell appears to seed or draw from. */
export function generatorsUsed(traits: ReadonlySet<Trait>): Key[] {
  const usesRandom = traits.has('library:random');
  const others = detailsOf(traits, 'library').filter((library) => !isStandard(library));
  if (!usesRandom && !traits.has('draws') && !traits.has('seeds') && others.every(isWellKnown)) return [];
  // A helper such as `set_seed` may seed them all.
  const all = traits.has('seeds') && others.some((library) => !BELOW_PANDAS.has(library) && library !== 'pandas');
  return [
    ...(usesRandom || all ? ['@random'] : []),
    ...(others.length > 0 ? ['@numpy.random'] : []),
    ...(others.includes('torch') || all ? ['@torch.random'] : []),
  ];
}
