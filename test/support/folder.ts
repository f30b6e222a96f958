import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A temporary folder that holds these files, and goes when the test ends. */
export function tempFolder(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'sayso-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** The text of a notebook, from `{ id: source }` for a code cell or `{ id: { …nbformat fields } }`. */
export function notebookText(cells, metadata = {}) {
  const toCell = ([id, cell]) => {
    const fields = typeof cell === 'string' ? { source: cell } : cell;
    const code = (fields.cell_type ?? 'code') === 'code';
    return { cell_type: 'code', ...(code && { execution_count: null, outputs: [] }), id, metadata: {}, ...fields };
  };
  const notebook = { cells: Object.entries(cells).map(toCell), metadata, nbformat: 4, nbformat_minor: 5 };
  return `${JSON.stringify(notebook, null, 1)}\n`;
}

/** The cells on disk, each with its `source` and the plain `text` of its outputs as one string. */
export function savedCells(folder, path) {
  const joined = (lines) => [lines ?? ''].flat().join('');
  return JSON.parse(readFileSync(join(folder, path), 'utf8')).cells.map((cell) => ({
    ...cell,
    source: joined(cell.source),
    text: (cell.outputs ?? []).map((output) => joined(output.text ?? output.data?.['text/plain'])).join(''),
  }));
}
