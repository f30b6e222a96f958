import { createWriteStream, lstatSync, openSync, renameSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { invalidPath } from '../../core/paths.ts';
import type { Params } from '../../protocol/calls.ts';
import { entryExists } from '../workspace/disk.ts';
import type { FolderWorkspace } from '../workspace/index.ts';
import { freePlace, freePlaceLike, makeDirectoryFor, refusal } from '../workspace/new-files.ts';

type Upload = Params<'files.upload'>;

/** Throws before any byte is sent, where it can be told that the upload would fail. */
export function checkUpload({ folder }: FolderWorkspace, { path, clash }: Upload): void {
  const { absolute } = folder.locateEntry(path);
  if (clash === 'ask' || !entryExists(absolute)) freePlace(folder, path);
  else if (clash === 'replace' && lstatSync(absolute).isDirectory()) {
    throw invalidPath(path, 'is a folder, which a file does not replace');
  }
}

/** The file gets its name only once it is whole, and what it replaces goes to the trash. Returns its path. */
export async function receiveUpload(workspace: FolderWorkspace, upload: Upload, request: Request): Promise<string> {
  const place = workspace.folder.locateEntry(upload.path);
  makeDirectoryFor(place);
  const receiving = workspace.files.parts.use(place, async (part) => {
    // Opened first, or an upload that fails at once could make the file after it was removed.
    const fd = openSync(part, 'wx');
    await pipeline(request.body ?? [], createWriteStream(part, { fd, flush: true }));
    if (upload.clash === 'replace' && entryExists(place.absolute)) {
      await workspace.files.replace(place.path, part);
      return place.path;
    }
    // Something may have taken the name in the meantime.
    const target = freePlaceLike(workspace.folder, place.path, '-');
    renameSync(part, target.absolute);
    return target.path;
  });
  return receiving.catch((error) => {
    throw refusal(place.path, 'uploaded', error);
  });
}
