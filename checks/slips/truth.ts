import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { PYTHON } from '../python.ts';
import type { Draft } from './case.ts';
import script from './from_the_top.py?raw';

/** Digests of what a cell showed, and of the values that it names. */
interface Computed {
  readonly shown: string;
  readonly values: Readonly<Record<string, string>>;
}

/** What a case really changes, by plain runs from the top. */
export interface Truth {
  /** By cell id, for the cells that were there before. */
  readonly outputDiffers: ReadonlyMap<string, boolean>;
  /** A value differs after some cell that names it. */
  readonly differsOnTheWay: boolean;
  /** A value differs after the last cell that names it. */
  readonly differsInTheEnd: boolean;
}

function differ(before: Computed['values'], after: Computed['values']): boolean {
  return Object.entries(before).some(([name, digest]) => (after[name] ?? digest) !== digest);
}

export async function truthsOf(start: readonly Draft[], changed: readonly Draft[][], folder: string): Promise<Truth[]> {
  const running = promisify(execFile)(PYTHON, ['-c', script], { cwd: folder, maxBuffer: 1 << 30 });
  running.child.stdin?.end(JSON.stringify([start, ...changed].map((drafts) => drafts.map(({ source }) => source))));
  const [first = [], ...others]: Computed[][] = JSON.parse((await running).stdout);
  const earlier = new Map(start.map(({ id }, index) => [id, first[index]]));
  const last = (cells: readonly Computed[]) => Object.assign({}, ...cells.map(({ values }) => values));
  return others.map((cells, index) => {
    const pairs = cells.flatMap((after, at) => {
      const id = changed[index]?.[at]?.id ?? '';
      const before = earlier.get(id);
      return before ? { id, before, after } : [];
    });
    return {
      outputDiffers: new Map(pairs.map(({ id, before, after }) => [id, before.shown !== after.shown])),
      differsOnTheWay: pairs.some(({ before, after }) => differ(before.values, after.values)),
      differsInTheEnd: differ(last(first), last(cells)),
    };
  });
}
