// Rows of texts wait in a file until it is known how wide the table is and what its types are. It has tabs between
// the cells and no quoting, which DuckDB reads fastest. A cell that would break that is written as JSON.

import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { MEGABYTE } from '../../../core/limits.ts';
import { quotedPath } from './database.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const BREAKS = /[\x00-\x1f"]/;

export class RowsFile {
  readonly #path: string;
  /** The columns that have a cell in JSON. */
  readonly #escaped = new Set<number>();
  #width = 0;
  #longestLine = 0;

  constructor(path: string) {
    this.#path = path;
    writeFileSync(path, '');
  }

  /** Each line starts with the number of its cells, so none is empty. */
  add(rows: readonly (readonly string[])[]): void {
    let lines = '';
    for (const row of rows) {
      const start = lines.length;
      lines += row.length;
      for (let at = 0; at < row.length; at++) {
        const cell = row[at] as string;
        const breaks = BREAKS.test(cell);
        if (breaks) this.#escaped.add(at);
        lines += `\t${breaks ? JSON.stringify(cell) : cell}`;
      }
      lines += '\n';
      this.#width = Math.max(this.#width, row.length);
      this.#longestLine = Math.max(this.#longestLine, lines.length - start);
    }
    appendFileSync(this.#path, lines);
  }

  /** In SQL, the rows in their order. The column `cells` counts those that a row has. */
  get source(): string {
    const columns = ["cells: 'INTEGER'", ...Array.from({ length: this.#width }, (_, at) => `c${at}: 'VARCHAR'`)];
    // A character takes up to three bytes.
    const bytes = Math.max(2 * MEGABYTE, 3 * this.#longestLine);
    const layout = "delim = '\t', quote = '', escape = '', header = false, auto_detect = false, null_padding = true";
    const sizes = `max_line_size = ${bytes}, buffer_size = ${4 * bytes}`;
    return `read_csv(${quotedPath(this.#path)}, ${layout}, ${sizes}, columns = { ${columns.join()} })`;
  }

  /** In SQL, the text of a row's cell. It is null where that is empty. */
  cell(at: number): string {
    if (at >= this.#width) return 'NULL::VARCHAR';
    return this.#escaped.has(at) ? `CASE WHEN starts_with(c${at}, '"') THEN c${at} ->> '$' ELSE c${at} END` : `c${at}`;
  }

  remove(): void {
    rmSync(this.#path);
  }
}
