/** How many items two sequences have in common at their start, and then at their end. */
export function sharedEnds<T>(
  a: ArrayLike<T>,
  b: ArrayLike<T>,
  same: (a: T | undefined, b: T | undefined) => boolean = Object.is,
): { head: number; tail: number } {
  const most = Math.min(a.length, b.length);
  let head = 0;
  while (head < most && same(a[head], b[head])) head++;
  let tail = 0;
  while (head + tail < most && same(a[a.length - 1 - tail], b[b.length - 1 - tail])) tail++;
  return { head, tail };
}
