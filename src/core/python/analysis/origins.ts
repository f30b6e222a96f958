/**
 * The outside names whose objects a value may hold, each with how deep in the value they lie at the least. At 0, the
 * value may itself be one of those objects. A name starts with `LOOSE` once it has been through something that makes new
 * arrays and frames, which can then hold its objects but not its numbers.
 */
export type Origins = ReadonlyMap<string, number>;

const LOOSE = '~';
/** Stands for all the parameters of a function. */
export const ARGUMENTS = '*';
export const FRESH: Origins = new Map();

export function join(...all: Origins[]): Origins {
  const filled = all.filter(({ size }) => size > 0);
  if (filled.length < 2) return filled[0] ?? FRESH;
  const joined = new Map<string, number>();
  for (const origins of filled)
    for (const [source, depth] of origins) joined.set(source, Math.min(depth, joined.get(source) ?? depth));
  return joined;
}

export function atDepth(origins: Origins, move: (depth: number) => number): Origins {
  return origins.size === 0 ? origins : new Map([...origins].map(([source, depth]) => [source, move(depth)]));
}

export function partOf(origins: Origins): Origins {
  return atDepth(origins, (depth) => Math.max(0, depth - 1));
}

export function wrapped(origins: Origins, levels = 1): Origins {
  return atDepth(origins, (depth) => depth + levels);
}

/** A new container with the same things in it. */
export function copied(origins: Origins): Origins {
  return atDepth(origins, (depth) => Math.max(1, depth));
}

export function loosened(origins: Origins): Origins {
  return join(...[...origins].map(([source, depth]) => new Map([[LOOSE + readOrigin(source).name, depth]])));
}

export function readOrigin(origin: string): { name: string; loose: boolean } {
  return origin.startsWith(LOOSE) ? { name: origin.slice(1), loose: true } : { name: origin, loose: false };
}
