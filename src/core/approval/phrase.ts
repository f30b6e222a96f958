// Words with cells' names among them, so that a view can set each name apart.

export type Phrase = readonly (string | { readonly name: string })[];

/** A name from a comment or a heading would otherwise read as part of the sentence. */
export function needsQuotes(name: string): boolean {
  return !/^(\S+|(hidden |new )?cell \d+)$/.test(name);
}

/** For a sentence that is only ever plain text. */
export function quoted(name: string): string {
  return `“${name}”`;
}

export function plain(phrase: Phrase): string {
  const spell = ({ name }: { readonly name: string }): string => (needsQuotes(name) ? quoted(name) : name);
  return phrase.map((part) => (typeof part === 'string' ? part : spell(part))).join('');
}

export function listNames(cells: readonly { readonly name: string }[]): Phrase {
  return cells.flatMap(({ name }, index) => {
    const joint = index === cells.length - 1 ? ' and ' : ', ';
    return index === 0 ? [{ name }] : [joint, { name }];
  });
}
