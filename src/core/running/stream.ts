/** A stream's text as a terminal would show it. `back` is how far the cursor stands from its end. */
export interface Screen {
  readonly text: string;
  readonly back: number;
}

/** An endless loop of prints must not use up the server's memory. */
export const STREAM_LIMIT = 32_000_000;
const CUT_NOTE = '\n… output was left out here, as there was too much of it …\n';

/** Writes as Jupyter does: `\r` returns to the start of the line, and `\b` erases a character. */
export function writeStream(screen: Screen, added: string): Screen {
  if (screen.back === 0 && !/[\r\b]/.test(added)) return { text: withinLimit(screen.text + added), back: 0 };

  const lineStart = screen.text.lastIndexOf('\n') + 1;
  let done = screen.text.slice(0, lineStart);
  let line = screen.text.slice(lineStart);
  let cursor = line.length - screen.back;
  for (const piece of added.split(/([\r\n\b])/)) {
    if (piece === '\r') {
      cursor = 0;
    } else if (piece === '\n') {
      done += `${line}\n`;
      line = '';
      cursor = 0;
    } else if (piece === '\b') {
      if (cursor > 0) line = line.slice(0, --cursor) + line.slice(cursor + 1);
    } else {
      line = line.slice(0, cursor) + piece + line.slice(cursor + piece.length);
      cursor += piece.length;
    }
  }
  return { text: withinLimit(done + line), back: line.length - cursor };
}

function withinLimit(text: string): string {
  if (text.length <= STREAM_LIMIT) return text;
  return text.slice(0, STREAM_LIMIT / 4) + CUT_NOTE + text.slice(-STREAM_LIMIT / 4);
}
