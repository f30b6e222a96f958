import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { mayHoldNotebook } from '../../../agents/machine/paths.ts';
import { ATTACHED_BYTES, ATTACHED_TEXT_BYTES, tooLarge } from '../../../core/limits.ts';
import { byteLength } from '../../../core/text.ts';
import type { Content } from '../../../core/tools/mcp-shapes.ts';
import { refusal } from '../../workspace/new-files.ts';
import type { Folder } from '../../workspace/paths.ts';
import { attached, invalid, KIB } from './content.ts';
import { readPicture } from './pictures.ts';

/** Of a longer file in the folder, where the agent can read on. */
const START_BYTES = 8 * KIB;
const IMAGE_NAME = /\.(png|jpe?g|jfif|gif|webp|avif|tiff?|svg|heic|bmp)$/i;

export interface FileContent {
  readonly kind: 'file' | 'image';
  readonly content: readonly Content[];
}

/** The agent has no other way to such a file, so it goes whole or not at all. */
export async function readUpload(name: string, bytes: Buffer): Promise<FileContent> {
  refuseNotebook(name);
  if (bytes.length > ATTACHED_BYTES) throw invalid(`${name} is ${tooLarge(bytes.length, ATTACHED_BYTES)}`);
  if (bytes.length === 0) throw invalid(`${name} is empty.`);
  if (IMAGE_NAME.test(name)) return image(name, bytes);
  const text = textOf(bytes);
  if (text !== undefined) return whole(name, `The file ${JSON.stringify(name)}, which is not in the folder:`, text);
  // A download may have any name, or no ending at all.
  return image(name, bytes).catch(() => {
    throw invalid(`${name} is not an image, a PDF or UTF-8 text, so a model can’t read it.`);
  });
}

export function readPdf(name: string, pages: readonly string[]): FileContent {
  if (!pages.some((page) => page.trim()))
    throw invalid(`${name} has no text, as in a scan. Attach its pages as images.`);
  const text = pages.map((page, index) => `[Page ${index + 1}]\n${page}`).join('\n\n');
  return whole(name, `The text, without figures, of the PDF ${JSON.stringify(name)}:`, text);
}

function whole(name: string, heading: string, text: string): FileContent {
  const size = Math.ceil(byteLength(text) / KIB);
  if (size > ATTACHED_TEXT_BYTES / KIB)
    throw invalid(`${name} has ${size} KiB of text, and the limit is ${ATTACHED_TEXT_BYTES / KIB} KiB.`);
  return { kind: 'file', content: [attached(heading, text)] };
}

/** Of a long file only the start goes, and of one that isn't text only the path. */
export async function readFolderFile(folder: Folder, given: string): Promise<FileContent> {
  const { path, absolute } = folder.locate(given);
  refuseNotebook(given);
  refuseNotebook(path);
  const refuse = (error: unknown): never => {
    throw refusal(path, 'read', error);
  };
  const stats = await stat(absolute).catch(refuse);
  // A read from a pipe would never end.
  if (!stats.isFile()) throw invalid(`${path} is not an ordinary file.`);
  const goesWhole = stats.size <= (IMAGE_NAME.test(path) ? ATTACHED_BYTES : ATTACHED_TEXT_BYTES);
  const bytes = await buffer(createReadStream(absolute, { end: goesWhole ? stats.size : START_BYTES })).catch(refuse);
  if (goesWhole && IMAGE_NAME.test(path)) return image(path, bytes);

  const heading = `The file ${JSON.stringify(path)} in the folder, of ${stats.size} bytes`;
  const text = textOf(goesWhole ? bytes : wholeLines(bytes));
  const lead = goesWhole ? 'This is its text:' : 'This is only the start of its text:';
  const rest = text === undefined ? 'It is not UTF-8 text: load it in a cell.' : lead;
  return { kind: 'file', content: [attached(`${heading}. ${rest}`, text)] };
}

function refuseNotebook(path: string): void {
  if (mayHoldNotebook(path))
    throw invalid(`${path} is a notebook, whose file would show any hidden cells. Open it, and name its cells with @.`);
}

async function image(name: string, bytes: Buffer): Promise<FileContent> {
  return { kind: 'image', content: [attached(`The image ${JSON.stringify(name)}:`), await readPicture(name, bytes)] };
}

/** Where there is no line's end, at least no character is cut in two. */
function wholeLines(bytes: Buffer): Buffer {
  const end = bytes.lastIndexOf('\n');
  return bytes.subarray(0, end > 0 ? end : bytes.findLastIndex((byte) => byte < 0x80) + 1);
}

function textOf(bytes: Buffer): string | undefined {
  return isUtf8(bytes) && !bytes.includes(0) ? new TextDecoder().decode(bytes).replaceAll('\r\n', '\n') : undefined;
}
