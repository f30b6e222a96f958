import { z } from 'zod';
import { messageOf } from '../../core/errors.ts';
import type { Search } from '../../core/rules/requests.ts';
import { cutToBytes } from '../../core/text.ts';
import { isSecretPath } from './paths.ts';
import { ripgrep } from './ripgrep.ts';
import {
  defineMachineTool,
  locateToSearch,
  type MachineCall,
  type MachineResult,
  RESULT_LIMIT,
  thereIsMore,
} from './tool.ts';

const REACH =
  'It skips notebooks, links and files that usually hold secrets. A path outside the folder asks the person first.';
/** Said every time: to say it only of a skipped match would tell what those files hold. */
const SKIPPED = '[Files that usually hold secrets, such as dotfiles and keys, were skipped. read_file asks for one.]';
const ERRORS_LIMIT = 2000;
const LINE_FORMAT = ['--null', '--line-number', '--with-filename', '--max-columns=400', '--max-columns-preview'];

export const searchFilesTool = defineMachineTool({
  name: 'search_files',
  replaces: 'Grep',
  description: `Searches the text of files with ripgrep, and gives the matching lines. What git ignores is searched only if path or glob names it. ${REACH}`,
  input: z.object({
    pattern: z.string().min(1).describe('A regular expression. Start it with (?i) to ignore case.'),
    path: z.string().min(1).default('.').describe('The file or directory to search.'),
    glob: z.string().optional().describe('Only files that match, such as *.py.'),
  }),
  asks: false,
  title: ({ pattern }) => `Search for ${pattern}`,
  run: ({ pattern, path, glob }, call) => search(path, { of: 'text', pattern, glob }, call),
});

export const findFilesTool = defineMachineTool({
  name: 'find_files',
  replaces: 'Glob',
  description: `Finds files by name. ${REACH} To find notebooks, use jupyter_list_workspace.`,
  input: z.object({
    pattern: z.string().min(1).describe('A glob, such as **/*.csv.'),
    path: z.string().min(1).default('.').describe('The directory to look in.'),
  }),
  asks: false,
  title: ({ pattern }) => `Find ${pattern}`,
  run: ({ pattern, path }, call) => search(path, { of: 'names', pattern }, call),
});

async function search(path: string, wanted: Search, call: MachineCall): Promise<MachineResult> {
  const place = await locateToSearch(path, wanted, call);
  let found = '';
  try {
    for await (const line of ripgrep(flagsFor(wanted), place, call)) {
      const [file = '', match] = line.split('\0');
      // A line with no name of its own is a remark on a binary file, or the rest of a match.
      if ((wanted.of === 'text' && match === undefined) || isSecretPath(call.folders, file)) continue;
      if (found.length > RESULT_LIMIT) return { text: `${found}${thereIsMore('Narrow the search.')}\n${SKIPPED}` };
      found += `${line.replace('\0', ':')}\n`;
    }
  } catch (error) {
    call.signal.throwIfAborted();
    return { text: `${found}${cutToBytes(messageOf(error), ERRORS_LIMIT).trim()}\n${SKIPPED}`, failed: true };
  }
  return { text: `${found || 'Nothing matches.\n'}${SKIPPED}`, failed: false };
}

function flagsFor({ of, pattern, glob }: Search): string[] {
  // All that is in them would be left out anyway, and they can be huge.
  const noDotDirectories = '--iglob=!.*/';
  // Data files are what git ignores most often.
  if (of === 'names') return ['--files', '--no-ignore-vcs', `--iglob=${pattern}`, noDotDirectories];
  return [...LINE_FORMAT, '--hidden', `--regexp=${pattern}`, ...(glob ? [`--iglob=${glob}`] : []), noDotDirectories];
}
