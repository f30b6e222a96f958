import { rounded } from './statistics.ts';

export const NOT_MEASURED = 'not measured';

export function describeVerdict(reached: string, met: boolean): string {
  return `${reached}, ${met ? 'met' : '**not met**'}`;
}

/** `ratio` is Sayso's figure over another's. With a limit under 1, it says how many times better Sayso is. */
export function describeRatio(ratio: number, most: number): string {
  if (Number.isNaN(ratio)) return NOT_MEASURED;
  return describeVerdict(`${rounded(most < 1 ? 1 / ratio : ratio)}×`, ratio <= most);
}
