import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeNotebook } from '../../src/core/notebook/ipynb/codec.ts';

/** For each notebook in a folder, the sources of its code cells that aren't empty. */
export function readNotebooks(folder: string): { name: string; sources: string[] }[] {
  const names = readdirSync(folder).filter((name) => name.endsWith('.ipynb'));
  return names.sort().map((name) => {
    const { cells } = decodeNotebook(readFileSync(join(folder, name), 'utf8')).notebook;
    return { name, sources: cells.flatMap(({ type, source }) => (type === 'code' && source.trim() ? source : [])) };
  });
}
