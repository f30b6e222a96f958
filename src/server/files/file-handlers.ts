import { posix } from 'node:path';
import { newCell } from '../../core/notebook/cell.ts';
import type { Handlers, Method } from '../../protocol/calls.ts';
import { stampOf } from '../workspace/disk.ts';
import type { FolderWorkspace } from '../workspace/index.ts';
import { findNotebooks } from '../workspace/listing.ts';
import { freePlace, makeDirectoryFor, withFreeName, writeNewFile } from '../workspace/new-files.ts';
import { browse } from './browse.ts';
import { prepareDownload } from './download.ts';
import { readText, writeText } from './text.ts';
import type { Transfers } from './transfers.ts';
import { checkUpload, receiveUpload } from './upload.ts';

type FileMethod = Extract<Method, `files.${string}`>;

const MOST_NOTEBOOKS = 20_000;

export function fileHandlers(workspace: FolderWorkspace, transfers: Transfers): Handlers<FileMethod> {
  const { folder, files, trash } = workspace;
  const create = async (path: string) => ({
    path: (await workspace.create(path, undefined, [newCell('code', '')])).path,
  });
  return {
    'files.list': (query) => browse(folder, query),
    'files.notebooks': async () => {
      const entries = await findNotebooks(folder);
      entries.sort((a, b) => b.modified.localeCompare(a.modified));
      return { entries: entries.slice(0, MOST_NOTEBOOKS), truncated: entries.length > MOST_NOTEBOOKS };
    },
    'files.create': ({ directory, name }) =>
      name?.trim()
        ? create(posix.join(directory, name.trim()))
        : withFreeName(workspace, posix.join(directory, 'Untitled'), create),
    'files.createEmpty': async ({ path, type }) => {
      const place = freePlace(folder, path);
      makeDirectoryFor(place, type === 'file' ? undefined : place.absolute);
      if (type === 'file') await writeNewFile(place, []);
      return { path: place.path };
    },
    'files.rename': async ({ path, to }) => ({ path: await files.rename(path, to) }),
    'files.copy': async ({ path, directory }) => ({ path: await files.copy(path, directory) }),
    'files.delete': async ({ path }) => ({ trashId: await files.delete(path) }),
    'files.trash': () => trash.list(),
    'files.restore': async ({ trashId }) => ({ path: await files.restore(trashId) }),
    'files.purge': async ({ trashIds }) => {
      for (const id of trashIds) await trash.purge(trash.get(id));
    },
    'files.upload': (upload) => {
      checkUpload(workspace, upload);
      return transfers.offer('PUT', async (request) => new Response(await receiveUpload(workspace, upload, request)));
    },
    'files.download': async ({ paths }) => transfers.offer('GET', await prepareDownload(workspace, paths)),
    'files.stamp': ({ path }) => ({ stamp: stampOf(folder.locate(path).absolute) }),
    'files.read': ({ path }) => readText(folder.locate(path)),
    'files.write': async ({ path, text, stamp }) => ({ stamp: await writeText(workspace, path, text, stamp) }),
  };
}
