import { isUtf8 } from 'node:buffer';
import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { SaysoError } from '../../core/errors.ts';
import { fileRequest } from '../../core/rules/requests.ts';
import { byteLength } from '../../core/text.ts';
import { checkUnmoved, locate, type MachinePath } from './paths.ts';
import { defineMachineTool, locateToRead, type MachineCall, type MachineResult } from './tool.ts';

const SIZE_LIMIT = 2 ** 20;
const file_path = z.string().min(1).describe('Relative to the folder, or absolute.');

export const writeFileTool = defineMachineTool({
  name: 'write_file',
  replaces: 'Write',
  description: 'Creates a text file, or replaces all of its text, once the person allows it. Not for notebooks.',
  input: z.object({ file_path, content: z.string() }),
  asks: true,
  title: ({ file_path }) => `Write ${file_path}`,
  run: ({ file_path, content }, call) => changeFile(file_path, () => content, call),
});

export const editFileTool = defineMachineTool({
  name: 'edit_file',
  replaces: 'Edit',
  description: 'Replaces a piece of text in a file, once the person allows it. Not for notebooks.',
  input: z.object({
    file_path,
    old_string: z.string().min(1).describe('Exactly as it is in the file, without line numbers. It must be unique.'),
    new_string: z.string(),
    replace_all: z.boolean().default(false).describe('Replace it wherever it occurs.'),
  }),
  asks: true,
  title: ({ file_path }) => `Edit ${file_path}`,
  async run({ file_path, old_string, new_string, replace_all }, call) {
    // Whether a text is found tells what the file holds, so this is a read too.
    await locateToRead(file_path, call);
    return changeFile(file_path, replacing(old_string, new_string, replace_all), call);
  },
});

/** From a file's text, or null where there is no file, to the text that it should have. */
export type Rewrite = (before: string | null) => string;

export function replacing(old: string, replacement: string, everywhere: boolean): Rewrite {
  return (before) => {
    if (before === null) throw new SaysoError('INVALID_PATH', "The file doesn't exist.");
    const usesCrlf = before.includes('\r\n') && !/(?<!\r)\n/.test(before);
    const asInFile = (text: string): string => (usesCrlf ? text.replace(/\r?\n/g, '\r\n') : text);
    const pieces = before.split(asInFile(old));
    if (pieces.length === 1)
      throw new SaysoError('INVALID_ARGUMENT', 'The text to replace is not in the file.', { advice: 'Read it again.' });
    if (pieces.length > 2 && !everywhere)
      throw new SaysoError('INVALID_ARGUMENT', `The text to replace is in the file ${pieces.length - 1} times.`);
    return pieces.join(asInFile(replacement));
  };
}

async function changeFile(path: string, change: Rewrite, call: MachineCall): Promise<MachineResult> {
  const { place, before, after } = await askToChange(path, change, call);
  mkdirSync(dirname(place.real), { recursive: true });
  writeFileAtomic.sync(place.real, after);
  return { text: `${before === null ? 'Created' : 'Changed'} ${place.shown}.` };
}

/** Resolves once the person has allowed the change, and only if the file is still as their diff showed it. */
export async function askToChange(
  path: string,
  change: Rewrite,
  call: MachineCall,
): Promise<{ place: MachinePath; before: string | null; after: string }> {
  const place = locate(call.folders, path);
  const before = textAt(place);
  const after = change(before);
  if (byteLength(after) > SIZE_LIMIT) throw tooLarge(place);
  await call.ask(fileRequest(place, before, after));
  checkUnmoved(call.folders, path, place);
  if (textAt(place) !== before) throw changedMeanwhile(place.shown);
  return { place, before, after };
}

export function changedMeanwhile(path: string): SaysoError {
  return new SaysoError('INVALID_ARGUMENT', `${path} has changed meanwhile, so nothing was written.`, {
    advice: 'Read it again.',
  });
}

function textAt(place: MachinePath): string | null {
  const stats = statSync(place.real, { throwIfNoEntry: false });
  if (!stats) return null;
  if (!stats.isFile()) throw new SaysoError('INVALID_PATH', `${place.shown} is not an ordinary file.`);
  if (stats.size > SIZE_LIMIT) throw tooLarge(place);
  const bytes = readFileSync(place.real);
  if (!isUtf8(bytes))
    throw new SaysoError('INVALID_ARGUMENT', `${place.shown} is not UTF-8 text, so no diff could show the change.`);
  return bytes.toString();
}

function tooLarge({ shown }: MachinePath): SaysoError {
  return new SaysoError('INVALID_ARGUMENT', `${shown} is over 1 MiB, too much for a diff.`, {
    advice: 'Change it from a cell.',
  });
}
