import { messageOf } from '../../../core/errors.ts';
import { ATTACHED_BYTES, ATTACHED_TEXT_BYTES, tooLarge } from '../../../core/limits.ts';
import { isNotebookName } from '../../../core/paths.ts';
import { byteLength } from '../../../core/text.ts';
import type { SnapshotSource } from '../../../protocol/chat.ts';
import { report } from '../../attempt.ts';
import { call } from '../../connection.ts';
import { dataAddressOf } from '../../notebook/actions/attachments.ts';
import { toast } from '../../toasts.ts';
import { attach, focusMessageBox } from '../drafts.ts';
import { useArriving } from '../outgoing.ts';

const PDF_NAME = /\.pdf$/i;

/** Has the server read it, and adds it to the draft. Meanwhile the message waits. */
export async function attachSnapshot(
  sessionId: string | undefined,
  name: string,
  source: SnapshotSource | Promise<SnapshotSource>,
): Promise<void> {
  const arriving = { name };
  useArriving.setState((all) => [...all, arriving], true);
  focusMessageBox.emit();
  try {
    attach(sessionId, (await call('chat.snapshot', await source)).attachment);
  } finally {
    useArriving.setState((all) => all.filter((each) => each !== arriving), true);
  }
}

/** One after another, so that they keep their order. Data that no model can take can go to the folder instead. */
export async function attachFiles(sessionId: string | undefined, files: readonly File[]): Promise<void> {
  for (const file of files) {
    const run = () => attachSnapshot(sessionId, file.name, saveInFolder(file)).catch(report);
    const isData = file.size > 0 && !file.type.startsWith('image/') && !isNotebookName(file.name);
    await attachSnapshot(sessionId, file.name, readUpload(file)).catch((error: unknown) =>
      toast(messageOf(error), isData ? { label: 'Save it in the folder', run } : undefined),
    );
  }
}

async function readUpload(file: File): Promise<SnapshotSource> {
  const { name, size } = file;
  if (size > ATTACHED_BYTES) throw new Error(`${name} is ${tooLarge(size, ATTACHED_BYTES)}`);
  if (PDF_NAME.test(name)) return readPdf(name, file);
  const address = await dataAddressOf(file).catch(() => {
    throw new Error(`${name} can’t be read. If it is a directory, attach its files.`);
  });
  return { kind: 'upload', name, data: address.split(',')[1] ?? '' };
}

async function readPdf(name: string, file: Blob): Promise<SnapshotSource> {
  const pages = await pagesOf(file).catch((error: unknown) => {
    throw new Error(`${name} can’t be read as a PDF: ${messageOf(error)}`);
  });
  if (!pages) throw new Error(`${name} has more text than the limit of ${ATTACHED_TEXT_BYTES / 1024} KiB.`);
  return { kind: 'pdf', name, pages };
}

/** Null as soon as they pass the limit, since to read a whole book would hold up the page. */
async function pagesOf(file: Blob): Promise<string[] | null> {
  const { extractText, getDocumentProxy } = await import('unpdf');
  const pdf = await getDocumentProxy(file);
  try {
    const pages: string[] = [];
    let bytes = 0;
    for (let number = 1; number <= pdf.numPages && bytes <= ATTACHED_TEXT_BYTES; number++) {
      const [page = ''] = (await extractText(pdf, { pages: [number] })).text;
      pages.push(page);
      bytes += byteLength(page);
    }
    return bytes <= ATTACHED_TEXT_BYTES ? pages : null;
  } finally {
    await pdf.loadingTask.destroy();
  }
}

/** A PDF that can't go as its text goes as its path, like any other file that is not text. */
export async function attachFromFolder(sessionId: string | undefined, path: string): Promise<void> {
  const byPath = () => attachSnapshot(sessionId, path, { kind: 'file', path }).catch(report);
  if (!PDF_NAME.test(path)) return byPath();
  const download = async (): Promise<SnapshotSource> => {
    const response = await fetch((await call('files.download', { paths: [path] })).url);
    return readUpload(new File([await response.blob()], path));
  };
  await attachSnapshot(sessionId, path, download()).catch((error: unknown) => {
    toast(`${messageOf(error)} Only its path goes.`);
    return byPath();
  });
}

async function saveInFolder(file: File): Promise<SnapshotSource> {
  const { url } = await call('files.upload', { path: file.name, clash: 'keep-both' });
  const response = await fetch(url, { method: 'PUT', body: file });
  const answer = await response.text();
  if (!response.ok) throw new Error(answer);
  return { kind: 'file', path: answer };
}
