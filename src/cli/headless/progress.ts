import { harmless } from './terminal.ts';

const REDRAW_MS = 100;

/** One line on standard error that is written over, and nothing where that is no terminal. */
export class Progress {
  readonly #describe: () => string;
  #timer: NodeJS.Timeout | undefined;
  #shown = '';

  constructor(describe: () => string) {
    this.#describe = describe;
  }

  show(): void {
    if (!process.stderr.isTTY || process.env.TERM === 'dumb') return;
    this.#timer ??= setInterval(() => this.#draw(this.#describe()), REDRAW_MS);
    this.#draw(this.#describe());
  }

  hide(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#draw('');
  }

  #draw(text: string): void {
    if (text === this.#shown) return;
    this.#shown = text;
    // With wrapping off, a long line stays one line, however wide its characters are.
    process.stderr.write(`\r\x1b[K\x1b[?7l${harmless(text).replace(/\s/g, ' ')}\x1b[?7h`);
  }
}
