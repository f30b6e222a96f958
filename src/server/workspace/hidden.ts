import { notebookAccess } from '../../core/notebook/access.ts';
import { decodeNotebook } from '../../core/notebook/ipynb/codec.ts';
import { readNotebookText, type Stamp, stampOf } from './disk.ts';

/** Knows which notebook files are hidden from agents, and reads each only once for as long as it is unchanged. */
export class HiddenFiles {
  readonly #known = new Map<string, { readonly stamp: Stamp | null; readonly hidden: boolean }>();

  async has(absolute: string): Promise<boolean> {
    const stamp = stampOf(absolute);
    const known = this.#known.get(absolute);
    if (known?.stamp === stamp) return known.hidden;
    // Where the level can't be read, it counts as hidden.
    const hidden = await readHidden(absolute).catch(() => true);
    this.#known.set(absolute, { stamp, hidden });
    return hidden;
  }
}

async function readHidden(absolute: string): Promise<boolean> {
  const text = await readNotebookText(absolute);
  return text.includes('jupyterlite_webmcp') && notebookAccess(decodeNotebook(text).notebook.metadata) === 'none';
}
