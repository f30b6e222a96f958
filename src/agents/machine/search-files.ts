import { relative, sep } from 'node:path';
import { z } from 'zod';
import { isWithin, NOTEBOOK_MARK, realPathOf } from './paths.ts';
import { runProgram } from './process.ts';
import { defineMachineTool, locateToRead } from './tool.ts';

const NO_MATCH = 1;

export const searchFilesTool = defineMachineTool({
  name: 'search_files',
  replaces: 'Grep',
  description:
    'Searches the text of files with ripgrep, and gives the matching lines. It skips notebooks, links and what git ' +
    'ignores. A path outside the folder asks the person first.',
  input: z.object({
    pattern: z.string().min(1).describe('A regular expression. Start it with (?i) to ignore case.'),
    path: z.string().min(1).default('.').describe('The file or directory to search.'),
    glob: z.string().optional().describe('Only files that match, such as *.py.'),
  }),
  asks: false,
  title: ({ pattern }) => `Search for ${pattern}`,
  async run({ pattern, path, glob }, call) {
    const { root, home } = call.folders;
    const place = await locateToRead(path, call);
    const { rgPath } = await import('@vscode/ripgrep');
    // A glob that starts with a slash is relative to where ripgrep runs.
    const cwd = place.isInside ? root : sep;
    const ownFolder = realPathOf(home);
    const skipped = [
      `*${NOTEBOOK_MARK}*`,
      ...(isWithin(cwd, ownFolder) ? [`/${asGlob(relative(cwd, ownFolder))}`] : []),
    ];
    const args = [
      ...['--no-config', '--line-number', '--with-filename', '--max-columns=400', '--max-columns-preview'],
      // The last glob that matches wins, so the agent's can't bring back what is skipped.
      ...(glob ? [`--iglob=${glob}`] : []),
      ...skipped.map((skip) => `--iglob=!${skip}`),
      ...[`--regexp=${pattern}`, '--', place.shown],
    ];
    const { output, exitCode, timedOut } = await runProgram(rgPath, args, {
      cwd,
      signal: call.signal,
      timeoutMs: 30_000,
    });
    if (timedOut) return { text: `${output}\n[Stopped after 30 s. Search a smaller directory.]`, failed: true };
    return exitCode === NO_MATCH ? { text: 'Nothing matches.' } : { text: output, failed: exitCode !== 0 };
  },
});

function asGlob(path: string): string {
  return path.replaceAll(sep, '/').replace(/[\\*?[\]{} ]/g, '\\$&');
}
