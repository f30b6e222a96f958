// docs/reference/limits.md states these, and what happens past each.

export const MEGABYTE = 2 ** 20;

export const NOTEBOOK_BYTES = 256 * MEGABYTE;
/** Comparing and sending values recurses, and must not run out of stack. */
export const NESTING = 500;
/** One message from the page. Typing sends a cell's text twice: as it is, and as it was. */
export const PAGE_MESSAGE_BYTES = 64 * MEGABYTE;
/** One message from an agent, over HTTP or stdio. */
export const AGENT_MESSAGE_BYTES = 16 * MEGABYTE;
/** A file that goes with a chat message. In base64 it has to fit into a message from the page. */
export const ATTACHED_BYTES = 20 * MEGABYTE;
/** The text of such a file. */
export const ATTACHED_TEXT_BYTES = 100 * 1024;
/** What one cell keeps of its output, in characters and in separate outputs. */
export const CELL_OUTPUT = { size: 64 * MEGABYTE, count: 100_000 };

/** As in "it is too large: 300 MB, and the limit is 256 MB." */
export function tooLarge(bytes: number, limit: number): string {
  return `too large: ${Math.ceil(bytes / MEGABYTE)} MB, and the limit is ${limit / MEGABYTE} MB.`;
}
