import { byteLength } from '../text.ts';

/**
 * A payload stays under 40,000 characters, past which Gemini CLI cuts a piece out of it. This much is for its rows; the
 * rest is for notices and the fields around them.
 */
export const ROW_BUDGET = 30 * 1024;

function jsonBytes(value: unknown): number {
  return byteLength(JSON.stringify(value));
}

/** The rows for as many of the items as fit, from the start. The first always does. */
export function rowsThatFit<Item, Row>(items: readonly Item[], toRow: (item: Item) => Row, budget = ROW_BUDGET): Row[] {
  const rows: Row[] = [];
  let used = 0;
  for (const item of items) {
    const row = toRow(item);
    used += jsonBytes(row) + 1;
    if (used > budget && rows.length > 0) break;
    rows.push(row);
  }
  return rows;
}

/** Builds a value with as generous a limit as the budget allows. */
export function shrinkToFit<T>(build: (limit: number) => T, limit: number, budget = ROW_BUDGET): T {
  const value = build(limit);
  return limit === 0 || jsonBytes(value) <= budget ? value : shrinkToFit(build, Math.floor(limit * 0.7), budget);
}

/** Keeps both ends of a long text: a log's last lines matter as much as its first. */
export function elide(text: string, characters: number): string {
  if (text.length <= characters) return text;
  const half = Math.floor(characters / 2);
  return `${slice(text, 0, half)}\n[… ${text.length - 2 * half} characters left out …]\n${slice(text, text.length - half)}`;
}

/** Like `slice`, but an end that falls inside a surrogate pair moves to its start. */
export function slice(text: string, from: number, to = text.length): string {
  const whole = (index: number): number => (index > 0 && /[\uDC00-\uDFFF]/.test(text[index] ?? '') ? index - 1 : index);
  return text.slice(whole(from), whole(to));
}
