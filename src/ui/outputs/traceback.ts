import { withoutColours } from './text.ts';

export interface Traceback {
  readonly whole: string;
  /** Only the frames that are in cells, where the others are enough to bury them. */
  readonly short?: string;
}

const IN_A_CELL = /^\s*(?:Cell In ?\[|Input In \[|<ipython-input-)/;
const WORTH_HIDING_LINES = 8;

/** IPython gives one entry for each frame. What `heading` already says is left out. */
export function arrangeTraceback(traceback: readonly string[], heading: string): Traceback {
  const [rule = '', title = ''] = traceback;
  const framed = rule.includes('-'.repeat(40)) && title.includes('Traceback (most');
  const entries = traceback.slice(framed ? 2 : 0);
  const last = withoutColours(entries.at(-1) ?? '');
  const ending = last.trim() === heading.trim() ? [] : entries.slice(-1);
  const frames = entries.slice(0, -1);
  const inCells = frames.filter((frame) => IN_A_CELL.test(withoutColours(frame)));

  const whole = [...frames, ...ending].join('\n');
  const short = [...inCells, ...ending].join('\n');
  const hidden = whole.split('\n').length - short.split('\n').length;
  return inCells.length > 0 && hidden >= WORTH_HIDING_LINES ? { whole, short } : { whole };
}
