/**
 * Controls, format characters, odd spaces and blank glyphs: all that draws nothing, but for space, tab, newline,
 * and the one selector that gives an emoji its colours.
 */
export const INVISIBLE =
  /((?![ \t\n]|(?<=\p{Extended_Pictographic})\uFE0F)[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/gu;

export function codePointOf(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
}

/** For places that take only a string. */
export function spellInvisible(text: string): string {
  return text.replace(INVISIBLE, (character) => `‹${codePointOf(character)}›`);
}
