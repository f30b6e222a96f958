import { appendFileSync, closeSync, constants, openSync } from 'node:fs';
import { z } from 'zod';
import { errorCode, logFault } from '../../system/errors.ts';
import { flushSoon } from './flush.ts';
import { withReserve } from './reserve.ts';
import { checkVersion, type FormatHeader, readStored, removeStored, writeStored } from './stored-file.ts';

/** A log is written anew once it has grown by more than its own size, and by this much. */
const SLACK = 1_000_000;

interface Logged<Line> {
  readonly header: FormatHeader;
  readonly lines: Line[];
}

/**
 * A file in Sayso's own folder with one JSON value to a line, after a header that has its version. Adding a line is
 * cheap, and a kill or a full disk can cut only the last one short.
 */
export class StoredLog<Line> {
  readonly #path: string;
  readonly #header: FormatHeader;
  readonly #oldest: number;
  readonly #schema: z.ZodType<Line>;
  /** How much more may be added. With none, also before the file has been read, it has to be written anew. */
  #room = 0;

  /** A file may have any version from `oldest` on. Its reader migrates an older one, and the next line replaces it. */
  constructor(path: string, header: FormatHeader, schema: z.ZodType<Line> = z.custom<Line>(), oldest = header.version) {
    this.#oldest = oldest;
    this.#path = path;
    this.#schema = schema;
    this.#header = header;
  }

  /** Null if there is no file. Lines that were cut short are left out. */
  read(): Logged<Line> | null {
    return this.readAs((logged) => logged);
  }

  /** The same, where a failure of `parse` names the file. */
  readAs<T>(parse: (logged: Logged<Line>) => T): T | null {
    return readStored(this.#path, (text) => {
      const [header, ...lines] = text.split('\n').flatMap((line) => parseLine(line, this.#path));
      // A power cut can leave a file that was just written empty.
      if (header === undefined) return null;
      const checked = checkVersion(header, this.#header.version, this.#oldest);
      this.#room = checked.version === this.#header.version ? text.length + SLACK : 0;
      return parse({ header: checked, lines: lines.map((line) => this.#schema.parse(line)) });
    });
  }

  /** False, with nothing added, where it is time to `write` the file anew. */
  append(lines: readonly Line[]): boolean {
    const room = this.#room;
    // If this fails, the file lacks something, and nothing may be added on top of that.
    this.#room = 0;
    const text = lines.map(toLine).join('');
    if (text.length >= room || !withReserve(() => this.#append(text))) return false;
    flushSoon(this.#path, { newName: false });
    this.#room = room - text.length;
    return true;
  }

  /** Replaces the file, whole or not at all. */
  write(lines: readonly Line[]): void {
    this.#room = 0;
    const text = JSON.stringify(this.#header) + lines.map(toLine).join('');
    writeStored(this.#path, text);
    this.#room = text.length + SLACK;
  }

  remove(): void {
    this.#room = 0;
    removeStored(this.#path);
  }

  /** False if the file is gone. */
  #append(text: string): boolean {
    let file: number | undefined;
    try {
      file = openSync(this.#path, constants.O_WRONLY | constants.O_APPEND);
      appendFileSync(file, text);
      return true;
    } catch (error) {
      if (errorCode(error) === 'ENOENT') return false;
      throw error;
    } finally {
      if (file !== undefined) closeSync(file);
    }
  }
}

/** The line break comes first, so that a line which was cut short doesn't spoil the next. */
function toLine(line: unknown): string {
  return `\n${JSON.stringify(line)}`;
}

function parseLine(line: string, path: string): unknown[] {
  try {
    return [JSON.parse(line)];
  } catch {
    // The parser's own message would quote the line.
    if (line) logFault(`read all of ${path}`, 'a line is cut short or damaged');
    return [];
  }
}
