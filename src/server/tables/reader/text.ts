import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { FileFacts } from '../../../core/tables/table.ts';
import { ENCODINGS, NOT_IN_ENCODING } from '../../../core/tables/text-files.ts';
import { errorCode } from '../../../system/errors.ts';
import { type Loading, refusal } from './loaded.ts';

const CHUNK_BYTES = 256 * 1024;
/** By the byte order mark that a file starts with. */
const MARKS = { efbbbf: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' };
const ZIP = '504b0304';

export interface Text {
  readonly facts: Required<Pick<FileFacts, 'encoding' | 'statesEncoding'>>;
  /** Python's name for the encoding. */
  readonly codec: string;
  /** All of the text, or of the `start` its first whole lines, with plain line ends. */
  readonly chunks: AsyncGenerator<string, undefined>;
  /** The other line ends that the chunks have had so far, and `\n\n` for blank lines at the end. */
  readonly ends: ReadonlySet<string>;
}

/** In the encoding that the file states, or else the one that was chosen, or else UTF-8. Nothing is guessed. */
export async function readText({ file, part }: Loading): Promise<Text> {
  const start = (await buffer(createReadStream(file.absolute, { end: 3 }))).toString('hex');
  if (start === ZIP) throw refusal('This is not text. It may be an Excel workbook, whose name has to end in .xlsx.');
  const stated = Object.entries(MARKS).find(([mark]) => start.startsWith(mark))?.[1];
  const encoding = ENCODINGS.find(({ id }) => id === (stated ?? file.encoding ?? 'utf-8'));
  if (!encoding) throw refusal(`Sayso knows no encoding ${file.encoding}.`);
  const wrong = stated
    ? `The file says that it is ${encoding.name}, but is damaged.`
    : `${NOT_IN_ENCODING} ${encoding.name}.`;
  const decoder = new TextDecoder(encoding.id, { fatal: true });

  async function* chunks(): AsyncIterable<string> {
    const end = part === 'start' ? CHUNK_BYTES - 1 : undefined;
    try {
      for await (const bytes of createReadStream(file.absolute, { highWaterMark: CHUNK_BYTES, end })) {
        const text = decoder.decode(bytes, { stream: true });
        if (text.includes('\0')) throw refusal(`${wrong} It has a NUL character.`);
        yield part === 'start' ? text.slice(0, text.search(/[\r\n][^\r\n]*$/) + 1) : text;
      }
      if (part === 'whole') yield decoder.decode();
    } catch (error) {
      throw errorCode(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? refusal(wrong) : error;
    }
  }
  const codec = stated?.startsWith('utf-16') ? 'utf-16' : encoding.codec;
  const ends = new Set<string>();
  return {
    ends,
    facts: { encoding: encoding.id, statesEncoding: stated !== undefined },
    codec,
    chunks: withPlainEnds(chunks(), ends),
  };
}

/** It leaves out the blank lines at the end, too. */
async function* withPlainEnds(chunks: AsyncIterable<string>, seen: Set<string>): AsyncGenerator<string, undefined> {
  const plain = (text: string) => text.replace(/\r\r\n|\r\n?/g, (end) => seen.add(end) && '\n');
  let held = '';
  for await (const chunk of chunks) {
    // Not by `trimEnd`, which would take a last row of tabs too.
    let end = chunk.length;
    while (end > 0 && '\r\n '.includes(chunk.charAt(end - 1))) end--;
    if (end > 0) yield plain(held + chunk.slice(0, end));
    held = end > 0 ? chunk.slice(end) : held + chunk;
  }
  if (plain(held).length > 1 || held === ' ') seen.add('\n\n');
}
