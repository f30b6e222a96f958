import { cpus } from 'node:os';

export async function timed(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** The time that `share` of them stay under, to three digits. */
export function percentile(times: readonly number[], share: number): number {
  return Number((times.toSorted((a, b) => a - b)[Math.round(share * (times.length - 1))] ?? Number.NaN).toPrecision(3));
}

export function median(times: readonly number[]): number {
  return percentile(times, 0.5);
}

/** `prepare` is not timed. */
export async function medianTime(
  rounds: number,
  work: (round: number) => unknown,
  prepare?: () => unknown,
): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < rounds; round++) {
    await prepare?.();
    times.push(await timed(() => work(round)));
  }
  return median(times);
}

export function printTable(title: string, table: object): void {
  console.log(`${title}, on ${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`);
  console.table(table);
}
