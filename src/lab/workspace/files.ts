import { PathExt } from '@jupyterlab/coreutils';
import { type Contents, ServerConnection } from '@jupyterlab/services';
import { messageOf, notebookNotFound, SaysoError } from '../../core/errors.ts';
import { type JsonObject, listOrEmpty, objectOrEmpty } from '../../core/json.ts';
import { notebookAccess } from '../../core/notebook/access.ts';
import { type Notebook, newCell } from '../../core/notebook/cell.ts';
import { readText } from '../../core/notebook/ipynb/read.ts';
import { byName, invalidPath, isNotebookName } from '../../core/paths.ts';
import { RememberedLevels } from '../../core/record/levels.ts';
import { NotebookRecord } from '../../core/record/notebook-record.ts';
import type { WorkspaceEntry } from '../../core/workspace.ts';
import { browserRecords } from './record-store.ts';

export function confine(path: string): string {
  const normal = PathExt.normalize(path).replace(/\/$/, '');
  if (/^\/|^\.\.(\/|$)/.test(path) || /^\.\.(\/|$)/.test(normal)) throw invalidPath(path, 'leads out of the folder');
  return normal === '.' ? '' : normal;
}

/** The files of a Jupyter Server or a JupyterLite site, as the gate needs them. */
export class Files {
  readonly #contents: Contents.IManager;
  /** Closed notebooks, with no more of their cells than the text. */
  readonly #outlines = new Map<string, { readonly modified: string; readonly notebook: Notebook }>();

  constructor(contents: Contents.IManager) {
    this.#contents = contents;
  }

  find(path: string, options: Pick<Contents.IFetchOptions, 'hash'> = {}): Promise<Contents.IModel | undefined> {
    return findContents(this.#contents, path, { ...options, content: false });
  }

  /** Throws unless there is a notebook that can be opened, and that agents may know of. */
  async checkNotebook(path: string): Promise<void> {
    const file = await this.find(path);
    if (!file || file.type === 'directory' || !isNotebookName(path)) throw notebookNotFound(path);
    if (await this.#readHidden(file)) throw notebookNotFound(path);
  }

  /** Where the level can't be read, it counts as hidden. */
  isHidden({ path, modified }: WorkspaceEntry): Promise<boolean> {
    return this.#readHidden({ path, last_modified: modified }).catch((error: unknown) => {
      console.warn(`Sayso leaves ${path} out of a listing.`, error);
      return true;
    });
  }

  /** Nearest first, and in each directory the directories first. */
  async *walk(start: string, recursive: boolean): AsyncGenerator<WorkspaceEntry> {
    const type = start === '' ? 'directory' : (await this.find(start))?.type;
    if (!type) throw new SaysoError('NOTEBOOK_NOT_FOUND', `There is no directory at ${start}.`, { path: start });
    if (type !== 'directory') throw invalidPath(start, 'is not a directory');
    const directories = [start];
    for (const directory of directories) {
      const children: Contents.IModel[] = await this.#contents.get(directory, { content: true }).then(
        ({ content }) => content,
        (error: unknown) => {
          if (directory === start) throw invalidPath(start, `can't be listed: ${messageOf(error)}`);
          console.warn(`Sayso leaves what is in ${directory} out of a listing.`, error);
          return [];
        },
      );
      const entries = children.map(toEntry);
      entries.sort((a, b) => Number(b.type === 'directory') - Number(a.type === 'directory') || byName(a.name, b.name));
      if (recursive) directories.push(...entries.filter(({ type }) => type === 'directory').map(({ path }) => path));
      yield* entries;
    }
  }

  async writeNotebook(path: string, metadata: JsonObject): Promise<void> {
    await this.#makeDirectory(PathExt.dirname(path));
    const content = { cells: [], metadata, nbformat: 4, nbformat_minor: 5 };
    await this.#contents.save(path, { type: 'notebook', format: 'json', content });
  }

  async #makeDirectory(path: string): Promise<void> {
    if (path === '' || (await this.find(path))) return;
    await this.#makeDirectory(PathExt.dirname(path));
    await this.#contents.save(path, { type: 'directory' });
  }

  async #readHidden({
    path,
    last_modified: modified,
  }: Pick<Contents.IModel, 'path' | 'last_modified'>): Promise<boolean> {
    const known = this.#outlines.get(path);
    const notebook = known?.modified === modified ? known.notebook : await this.#readOutline(path);
    this.#outlines.set(path, { modified, notebook });
    const levels = new RememberedLevels(new NotebookRecord(browserRecords, path), notebook);
    return notebookAccess(levels.applyTo(notebook).metadata) === 'none';
  }

  async #readOutline(path: string): Promise<Notebook> {
    const { content } = await this.#contents.get(path, { type: 'notebook', content: true }).catch((error: unknown) => {
      throw new SaysoError('INVALID_NOTEBOOK', `${path} can't be read: ${messageOf(error)}`, { path });
    });
    const cells = listOrEmpty(content?.cells).map((cell) => newCell('raw', readText(objectOrEmpty(cell).source)));
    return { cells, metadata: objectOrEmpty(content?.metadata) };
  }
}

export async function findContents(
  contents: Contents.IManager,
  path: string,
  options: Contents.IFetchOptions,
): Promise<Contents.IModel | undefined> {
  try {
    return await contents.get(path, options);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

function isMissing(error: unknown): boolean {
  if (error instanceof ServerConnection.ResponseError) return error.response.status === 404;
  // Older versions of JupyterLite give no status.
  return messageOf(error).startsWith('Could not find');
}

function toEntry({ path, name, type, size, last_modified: modified }: Contents.IModel): WorkspaceEntry {
  return {
    path,
    name,
    type: type === 'directory' ? type : isNotebookName(name) ? 'notebook' : 'file',
    size: size ?? 0,
    modified,
  };
}
