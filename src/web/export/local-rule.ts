/** Strings, plain addresses and escaped punctuation, in which nothing has a meaning. */
const INERT = /"(?:\\.|[^"\\\n\r\f])*"|'(?:\\.|[^'\\\n\r\f])*'|url\([^\s"'()[\]{}\\*]*\)|\\[!-/:-@[-`{-~]/gi;
/** What could be read in two ways, and rules such as `@page`, which hold for the whole file wherever they stand. */
const UNSAFE = /["'\\]|\/\*|url\((?!\s*\uE000)|@(?!(?:media|supports|container)[\s(])/i;
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

/**
 * Whether a rule of CSS stays within the scope that it is put in. It goes by the text, as only a browser's parser is
 * sure to write a broken rule back whole.
 */
export function isLocal(rule: string): boolean {
  const bare = rule.replaceAll('\uE000', '_').replace(INERT, (found) => (/^["']/.test(found) ? '\uE000' : '_'));
  if (UNSAFE.test(bare)) return false;
  const open: string[] = [];
  for (const [bracket] of bare.matchAll(/[()[\]{}]/g)) {
    const closer = CLOSERS[bracket];
    if (closer) open.push(closer);
    else if (open.pop() !== bracket) return false;
  }
  return open.length === 0;
}
