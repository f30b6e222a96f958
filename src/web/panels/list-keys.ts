/** Where an arrow, a page key, Home or End leads from `index` in a list of `length` rows. Undefined for other keys. */
export function indexAfterKey(key: string, index: number, length: number, page: number): number | undefined {
  const rows = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity }[key];
  return rows && Math.max(0, Math.min(index + rows, length - 1));
}
