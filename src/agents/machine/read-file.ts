import { createReadStream } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { extname } from 'node:path';
import { z } from 'zod';
import { SaysoError } from '../../core/errors.ts';
import { type MachinePath, mayHoldNotebook } from './paths.ts';
import { defineMachineTool, locateToRead, RESULT_LIMIT, thereIsMore } from './tool.ts';

const LINE_LIMIT = 2000;
const IMAGE_BYTES_LIMIT = 32 * 2 ** 20;
const IMAGE_TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
};

export const readFileTool = defineMachineTool({
  name: 'read_file',
  replaces: 'Read',
  description:
    'Reads a text file with line numbers, shows an image, or lists a directory. Not for notebooks. ' +
    'A path outside the folder, or one that usually holds secrets, asks the person first.',
  input: z.object({
    file_path: z.string().min(1).describe('Relative to the folder, or absolute.'),
    offset: z.int().min(0).default(1).describe('The first line to read.'),
    limit: z.int().min(1).default(2000).describe('How many lines to read.'),
  }),
  asks: false,
  title: ({ file_path }) => `Read ${file_path}`,
  async run({ file_path, offset, limit }, call) {
    const place = await locateToRead(file_path, call);
    const stats = await stat(place.real);
    if (stats.isDirectory()) return { text: await numbered(namesIn(place), offset, limit) };
    if (!stats.isFile()) throw new SaysoError('INVALID_PATH', `${place.shown} is not an ordinary file.`);
    const mimeType = IMAGE_TYPES[extname(place.real).toLowerCase()];
    if (!mimeType) return { text: await numbered(linesOf(place, call.signal), offset, limit) };
    if (stats.size > IMAGE_BYTES_LIMIT) throw new SaysoError('INVALID_ARGUMENT', `${place.shown} is over 32 MiB.`);
    return { text: `The image ${place.shown}`, image: { mimeType, data: await readFile(place.real, 'base64') } };
  },
});

/** Notebooks are left to the notebook tools, which know the hidden ones. */
async function* namesIn({ real }: MachinePath): AsyncGenerator<string> {
  const entries = await readdir(real, { withFileTypes: true });
  yield* entries
    .filter((entry) => !mayHoldNotebook(entry.name))
    .map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name))
    .sort();
}

/** Holds no more than the start of a line, so that a huge data file costs no memory. */
async function* linesOf({ real, shown }: MachinePath, signal: AbortSignal): AsyncGenerator<string> {
  let unfinished = '';
  for await (const chunk of createReadStream(real, { encoding: 'utf8', signal })) {
    if (chunk.includes('\0'))
      throw new SaysoError('INVALID_ARGUMENT', `${shown} is not UTF-8 text.`, { advice: 'Load it in a cell.' });
    const lines = `${unfinished}${chunk}`.split(/\r?\n/);
    unfinished = lines.pop()?.slice(0, LINE_LIMIT + 1) ?? '';
    yield* lines;
  }
  if (unfinished) yield unfinished;
}

async function numbered(lines: AsyncIterable<string>, offset: number, limit: number): Promise<string> {
  let text = '';
  let number = 0;
  for await (const line of lines) {
    if (++number < offset) continue;
    if (number >= Math.max(offset, 1) + limit || text.length > RESULT_LIMIT)
      return `${text}${thereIsMore(`Go on with offset ${number}.`)}`;
    text += `${number}\t${line.slice(0, LINE_LIMIT)}${line.length > LINE_LIMIT ? ' [line cut short]' : ''}\n`;
  }
  return text || `[Nothing to show: there are ${number} lines.]`;
}
