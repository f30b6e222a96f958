import { rootBehind, servedPath } from '../paths.ts';
import type { DiskEntry, DiskView } from './sightings.ts';

/** What Sayso uses of a model of Jupyter's contents API. */
export interface ContentsModel {
  readonly name: string;
  readonly type: string;
  readonly size?: number | null;
  readonly last_modified: string;
  readonly hash?: string | null;
  readonly hash_algorithm?: string | null;
  readonly content?: readonly ContentsModel[] | null;
}

/** It gives nothing for a path that isn't there. */
export type GetContents = (
  path: string,
  options: { readonly content: boolean; readonly hash?: boolean },
) => Promise<ContentsModel | undefined>;

/** The files under a Jupyter server's root. `folder` is the notebook's, as its kernel names it. */
export function contentsView(get: GetContents, notebookPath: string, folder: string | undefined): DiskView {
  const locate = (path: string) => servedPath(path, notebookPath, rootBehind(folder, notebookPath));
  const ask = (path: string, options: Parameters<GetContents>[1]) => get(locate(path) ?? '', options);
  return {
    // A server denies that it has hidden files.
    reaches: (path) => !/(^|\/)\./.test(locate(path) ?? '.'),
    find: (path) => ask(path, { content: false }).then((model) => model && toEntry(model)),
    list: async (path) => (await ask(path, { content: true }))?.content?.map(toEntry) ?? [],
    async digest(path) {
      const model = await ask(path, { content: false, hash: true });
      return (model?.hash_algorithm === 'sha256' && model.hash) || undefined;
    },
  };
}

function toEntry({ name, type, size, last_modified }: ContentsModel): DiskEntry {
  return { name, isFolder: type === 'directory', size: size ?? 0, modified: Date.parse(last_modified) };
}
