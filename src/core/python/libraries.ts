// Reads what each file in helper/libraries says of its library in the block at its top. README.md there has the format.

import { parse } from 'smol-toml';
import { z } from 'zod';
import { HELPER_SOURCES } from './helper-sources.ts';
import { detail, type Trait } from './traits.ts';

const whole = z.string().transform((pattern) => new RegExp(`^(?:${pattern})$`));
const part = z.string().transform((pattern) => new RegExp(pattern));
const packages = z.string().transform((names) => new Set(names.match(/\S+/g)));

/** Patterns that give code away, each tried on one kind of text. */
const Signs = z.strictObject({ words: whole, magics: whole, paths: part, imports: part }).partial();
type Signs = z.infer<typeof Signs>;

/** A kind of cell. It is any cell that fits all that is given. */
const Cells = z.strictObject({
  using: packages.optional(),
  'using-any-but': packages.optional(),
  when: z.enum(['making text', 'showing text', 'showing an image', 'drawing']).optional(),
});
export type Cells = z.infer<typeof Cells>;

const Setting = z.strictObject({
  affects: z.array(Cells).default([]),
  'read-by': Signs.default({}),
  'set-by': Signs.default({}),
  'seeded-by': z.string().optional(),
});

const Library = z.strictObject({
  standard: packages.prefault(''),
  packages: packages.prefault(''),
  'unseen-setters': part.optional(),
  signs: z
    .partialRecord(
      z.enum([
        'setup',
        'draws',
        'formats',
        'everything',
        'anything',
        'finds-classes',
        'sizes-files',
        'workers',
        'shows',
      ]),
      Signs,
    )
    .default({}),
  settings: z.record(z.string(), Setting).default({}),
  current: z.record(z.string(), z.strictObject({ 'used-with': z.string(), 'renewed-by': Signs })).default({}),
});

const LIBRARIES = Object.values(HELPER_SOURCES).flatMap((source) => {
  const block = /^# \/\/\/ sayso\n(.*?)^# \/\/\/$/ms.exec(source)?.[1];
  return block === undefined ? [] : Library.parse(parse(block.replace(/^# ?/gm, '')));
});

const withNames = <T>(table: Record<string, T>) => Object.entries(table).map(([name, each]) => ({ name, ...each }));
export const SETTINGS = LIBRARIES.flatMap(({ settings }) => withNames(settings));
export const CURRENT_OBJECTS = LIBRARIES.flatMap(({ current }) => withNames(current));

const STANDARD = new Set(LIBRARIES.flatMap(({ standard }) => [...standard]));
const KNOWN = new Set(LIBRARIES.flatMap(({ packages }) => [...packages]));

export function packageOf(path: string): string {
  return path.split('.', 1)[0] ?? path;
}

/** These have no part in what numpy, pandas or matplotlib do. Any other package might. */
export function isStandard(library: string): boolean {
  return library.startsWith('_') || STANDARD.has(library);
}

/** Whether it is known which of its functions change what they are given, or draw random numbers. */
export function isWellKnown(library: string): boolean {
  return isStandard(library) || KNOWN.has(library);
}

/** For a function whose name says that it sets something: whether the helper can't see what it does. */
export function isUnseenSetter(path: string): boolean {
  if (!isWellKnown(packageOf(path))) return !SETTINGS.some((each) => each['seeded-by'] === path);
  return LIBRARIES.some((library) => library['unseen-setters']?.test(path));
}

const SIGNS: readonly (readonly [Trait, Signs])[] = [
  ...LIBRARIES.flatMap(({ signs }) => Object.entries(signs) as [Trait, Signs][]),
  ...SETTINGS.map((each) => [detail('sets', each.name), each['set-by']] as const),
  ...SETTINGS.map((each) => [detail('needs', each.name), each['read-by']] as const),
  ...CURRENT_OBJECTS.map((each) => [detail('renews', each.name), each['renewed-by']] as const),
];

export function traitsBySigns(kind: keyof Signs, text: string): Trait[] {
  const traits: Trait[] = [];
  for (const [trait, signs] of SIGNS) if (signs[kind]?.test(text)) traits.push(trait);
  return traits;
}
