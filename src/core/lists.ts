export function isSameList<T>(a: readonly T[], b: readonly T[]): boolean {
  return a === b || (a.length === b.length && a.every((item, index) => item === b[index]));
}

/** For lists that hold no item twice. */
export function haveSameItems<T>(a: readonly T[], b: readonly T[]): boolean {
  return isSameList(a, b) || (a.length === b.length && new Set([...a, ...b]).size === a.length);
}

export function addAll<T>(target: Set<T>, items: Iterable<T>): void {
  for (const item of items) target.add(item);
}
