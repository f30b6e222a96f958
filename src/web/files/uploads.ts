import { create } from 'zustand';
import { asSaysoError } from '../../core/errors.ts';
import { counted } from '../../core/text.ts';
import { report } from '../attempt.ts';
import { call } from '../connection.ts';
import { showPanel } from '../panels/store.ts';
import { toast } from '../toasts.ts';
import { joinPath } from './paths.ts';
import { select } from './store.ts';

interface Incoming {
  /** From the directory that it is uploaded to. */
  readonly path: string;
  readonly file: File;
}

export type ClashAnswer = { readonly choice: 'replace' | 'keep-both' | 'skip'; readonly forAll: boolean };

interface UploadState {
  readonly progress: { readonly path: string; readonly fraction: number; readonly left: number } | null;
  readonly clash: { readonly path: string; readonly more: boolean; answer(answer: ClashAnswer): void } | null;
}

export const useUploads = create<UploadState>(() => ({ progress: null, clash: null }));

let queue = Promise.resolve();
let cancelling = new AbortController();

addEventListener('beforeunload', (event) => useUploads.getState().progress && event.preventDefault());

export function upload(directory: string, files: readonly Incoming[]): void {
  const { signal } = cancelling;
  queue = queue.then(() => uploadEach(directory, files, signal));
}

export function cancelUploads(): void {
  cancelling.abort();
  cancelling = new AbortController();
}

async function uploadEach(directory: string, files: readonly Incoming[], signal: AbortSignal): Promise<void> {
  const uploaded: string[] = [];
  let standing: ClashAnswer | undefined;
  const addressFor = async (path: string, more: boolean): Promise<{ url: string } | null> => {
    try {
      return await call('files.upload', { path, clash: 'ask' });
    } catch (error) {
      if (asSaysoError(error).code !== 'PATH_EXISTS') throw error;
      if (!standing?.forAll) standing = await askAboutClash(path, more);
      return standing.choice === 'skip' ? null : call('files.upload', { path, clash: standing.choice });
    }
  };

  for (const [index, { file, ...incoming }] of files.entries()) {
    if (signal.aborted) break;
    const [path, left] = [joinPath(directory, incoming.path), files.length - index - 1];
    const show = (fraction: number): void => useUploads.setState({ progress: { path, fraction, left } });
    show(0);
    try {
      const address = await addressFor(path, left > 0);
      if (address && !signal.aborted) uploaded.push(await send(file, address.url, show, signal));
    } catch (error) {
      if (!signal.aborted) report(error);
    }
  }
  useUploads.setState({ progress: null });
  if (uploaded.length === 0) return;
  select(uploaded);
  toast(`Uploaded ${uploaded.length === 1 ? uploaded[0] : counted(uploaded.length, 'file')}.`);
}

async function askAboutClash(path: string, more: boolean): Promise<ClashAnswer> {
  showPanel('files');
  const answer = await new Promise<ClashAnswer>((answer) => useUploads.setState({ clash: { path, more, answer } }));
  useUploads.setState({ clash: null });
  return answer;
}

/** Not `fetch`, which tells nothing of an upload's progress. The browser streams the file from disk. */
function send(file: File, url: string, show: (fraction: number) => void, signal: AbortSignal): Promise<string> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const abort = (): void => request.abort();
    signal.addEventListener('abort', abort);
    request.upload.onprogress = ({ loaded, total }) => show(loaded / Math.max(1, total));
    request.onloadend = () => {
      signal.removeEventListener('abort', abort);
      if (request.status === 200) resolve(request.responseText);
      else reject(new Error(request.responseText || `The upload of ${file.name} was cut off.`));
    };
    request.open('PUT', url);
    request.send(file);
  });
}

export function chooseAndUpload(directory: string): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  input.onchange = () => {
    const files = [...(input.files ?? [])].map((file) => ({ path: file.name, file }));
    upload(directory, files);
  };
  input.click();
}

/** With all that dropped folders hold. The items must be taken before the drop event is over. */
export async function droppedFiles({ items }: DataTransfer): Promise<Incoming[]> {
  const found = [...items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesIn(entry) : file ? [{ path: file.name, file }] : [];
  });
  return (await Promise.all(found)).flat();
}

async function filesIn(entry: FileSystemEntry): Promise<Incoming[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Incoming[][] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found.flat();
    found.push(...(await Promise.all(batch.map(filesIn))));
  }
}
