/** Text as a terminal would leave it: a carriage return goes back over its line, and a backspace over a character. */
export function overprinted(text: string): string {
  if (!/[\r\b]/.test(text)) return text;
  const overprintLine = (line: string): string =>
    line
      .split('\r')
      .map(withoutBackspaces)
      .reduce((under, over) => over + under.slice(over.length));
  return text.split('\n').map(overprintLine).join('\n');
}

function withoutBackspaces(text: string): string {
  return text.split('\b').reduce((before, after) => before.slice(0, -1) + after);
}

/** The last `lines` lines, and no more than `length` characters. */
export function endOf(text: string, lines: number, length: number): string {
  const end = text.slice(-length);
  let start = end.length;
  for (let count = 0; count < lines && start > 0; count++) start = end.lastIndexOf('\n', start - 1);
  return start > 0 ? end.slice(start + 1) : end;
}

/** Pieces of up to 50 lines or some 5,000 characters, for a list that renders only those in view. */
export function piecesOf(text: string): string[] {
  return text.match(/(?:[^\n]{0,200}\n){1,50}|[^\n]{1,5000}\n?/g) ?? [];
}
