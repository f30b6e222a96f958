import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, posix } from 'node:path';
import { ReadableStream as WebStream } from 'node:stream/web';
import { makeZip } from 'client-zip';
import { MEGABYTE } from '../../core/limits.ts';
import { invalidPath } from '../../core/paths.ts';
import type { FolderWorkspace } from '../workspace/index.ts';
import { describe } from '../workspace/listing.ts';
import { refusal } from '../workspace/new-files.ts';
import type { Folder, LocatedPath } from '../workspace/paths.ts';
import { isDraft } from '../workspace/replace-file.ts';

type ZipEntry = { name: string; lastModified: Date; mode?: number } & (
  | { input: AsyncIterable<Buffer> }
  | { input?: never }
);

/** Checks the paths now, so that a failure is a sentence in the page and not a broken download. */
export async function prepareDownload(
  workspace: FolderWorkspace,
  paths: readonly string[],
): Promise<(request: Request) => Promise<Response>> {
  const { folder } = workspace;
  for (const path of paths) {
    const place = folder.locate(path);
    const stats = await stat(place.absolute).catch((error) => Promise.reject(refusal(path, 'downloaded', error)));
    if (!stats.isFile() && !stats.isDirectory()) throw invalidPath(path, 'is neither a file nor a folder');
    await workspace.files.saveWithin(place);
  }
  return async ({ signal }) => {
    const [first = ''] = paths;
    const { absolute } = folder.locate(first);
    const name = basename(paths.length > 1 ? posix.dirname(first) : first).replace(/^\.?$/, () => workspace.name);
    if (paths.length > 1 || !(await stat(absolute)).isFile()) {
      return attachment(makeZip(zipEntries(folder, paths, signal)), `${name}.zip`);
    }
    return attachment(WebStream.from(bytesOf(absolute, signal)) as ReadableStream, name);
  };
}

/** The file is opened only once it is read, and closed when the browser gives up. */
async function* bytesOf(absolute: string, signal: AbortSignal): AsyncGenerator<Buffer> {
  yield* createReadStream(absolute, { highWaterMark: MEGABYTE, signal });
}

/** Whatever it holds, the browser saves it, and would give it no origin and no script if it didn't. */
function attachment(body: ReadableStream, name: string): Response {
  const encoded = encodeURIComponent(name).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  const headers = {
    'Content-Type': 'application/octet-stream',
    'Content-Disposition': `attachment; filename*=UTF-8''${encoded}`,
    'Content-Security-Policy': "sandbox; default-src 'none'",
    'X-Content-Type-Options': 'nosniff',
    'Cache-Control': 'no-store',
  };
  return new Response(body, { headers });
}

async function* zipEntries(folder: Folder, paths: readonly string[], signal: AbortSignal): AsyncGenerator<ZipEntry> {
  for (const path of paths) {
    const place = folder.locate(path);
    yield* entriesOf(folder, place, basename(place.path ? path : folder.root), signal);
  }
}

/** A link to a file in the folder gives that file. Other links are left out. */
async function* entriesOf(
  folder: Folder,
  place: LocatedPath,
  name: string,
  signal: AbortSignal,
): AsyncGenerator<ZipEntry> {
  const stats = await stat(place.absolute);
  const entry = { name, lastModified: stats.mtime, mode: stats.mode & 0o777 };
  if (stats.isFile()) yield { ...entry, input: bytesOf(place.absolute, signal) };
  if (!stats.isDirectory()) return;
  yield entry;
  for (const child of await readdir(place.absolute, { withFileTypes: true })) {
    // A draft may be gone by the time that it is read, which would break the download.
    const found = !isDraft(child.name) && describe(folder, place, child);
    if (found && (child.isDirectory() || found.type !== 'directory')) {
      yield* entriesOf(folder, folder.locate(found.path), `${name}/${child.name}`, signal);
    }
  }
}
