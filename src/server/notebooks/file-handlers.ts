import { posix } from 'node:path';
import { newCell } from '../../core/notebook/cell.ts';
import type { Handlers, Method } from '../../protocol/calls.ts';
import type { FolderWorkspace } from '../workspace/index.ts';
import { findNotebooks } from '../workspace/listing.ts';
import { withFreeName } from '../workspace/new-files.ts';

export type FileMethod = Extract<Method, `files.${string}`>;

const MOST_ENTRIES = 5000;

export function fileHandlers(workspace: FolderWorkspace): Handlers<FileMethod> {
  const create = async (path: string) => ({
    path: (await workspace.create(path, undefined, [newCell('code', '')])).path,
  });
  return {
    'files.list': ({ directory }) =>
      workspace.list(directory, { recursive: false, limit: MOST_ENTRIES, forAgent: false }),
    'files.notebooks': async () => {
      const entries = (await findNotebooks(workspace.folder)).map(({ entry }) => entry);
      entries.sort((a, b) => b.modified.localeCompare(a.modified));
      return { entries: entries.slice(0, MOST_ENTRIES), truncated: entries.length > MOST_ENTRIES };
    },
    'files.create': ({ directory, name }) =>
      name?.trim()
        ? create(posix.join(directory, name.trim()))
        : withFreeName(posix.join(directory, 'Untitled'), create),
    'files.rename': async ({ path, to }) => ({ path: await workspace.rename(path, to) }),
    'files.delete': ({ path }) => workspace.delete(path),
  };
}
