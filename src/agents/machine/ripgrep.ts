import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { relative, sep } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { folderHolds, realPathOf } from '../../system/real-path.ts';
import { type MachinePath, NOTEBOOK_MARKS } from './paths.ts';
import type { MachineCall } from './tool.ts';

const TIME_LIMIT_MS = 30_000;
const NO_MATCH = 1;

/** Gives each line that ripgrep prints, and then throws if it had an error. It keeps out of all that no tool may touch. */
export async function* ripgrep(
  flags: readonly string[],
  place: MachinePath,
  call: MachineCall,
): AsyncGenerator<string> {
  const { root, home } = call.folders;
  const { rgPath } = await import('@vscode/ripgrep');
  // A glob that starts with a slash is relative to where ripgrep runs.
  const cwd = place.isInside ? root : sep;
  const ownFolder = realPathOf(home);
  const skipped = [
    ...NOTEBOOK_MARKS.map((mark) => `*${mark}*`),
    ...(folderHolds(cwd, ownFolder) ? [`/${asGlob(relative(cwd, ownFolder))}`] : []),
    // Such a name would read as two.
    '*[\n\r]*',
  ];
  // The last glob that matches wins, so the agent's can't bring back what is skipped.
  const args = ['--no-config', ...flags, ...skipped.map((skip) => `--iglob=!${skip}`), '--', place.shown];
  const child = spawn(rgPath, args, { cwd, signal: call.signal, timeout: TIME_LIMIT_MS, windowsHide: true });
  const ended = Promise.allSettled([once(child, 'close'), text(child.stderr)]);
  try {
    yield* createInterface({ input: child.stdout, crlfDelay: Infinity });
    const [closed, errors] = await ended;
    if (closed.status === 'rejected') throw closed.reason;
    if (child.killed) throw new Error(`Stopped after ${TIME_LIMIT_MS / 1000} s. Search a smaller directory.`);
    if (child.exitCode !== 0 && child.exitCode !== NO_MATCH)
      throw new Error(errors.status === 'fulfilled' ? errors.value : errors.reason);
  } finally {
    child.kill();
  }
}

function asGlob(path: string): string {
  return path.replaceAll(sep, '/').replace(/[\\*?[\]{} ]/g, '\\$&');
}
