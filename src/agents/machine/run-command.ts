import { once } from 'node:events';
import { z } from 'zod';
import { commandRequest } from '../../core/rules/command.ts';
import { inheritedEnvironment } from '../../system/environment.ts';
import { signalGroup, spawnWatched } from '../../system/process-group.ts';
import { loadShellParser } from './shell-parser.ts';
import { defineMachineTool, RESULT_LIMIT } from './tool.ts';

export const runCommandTool = defineMachineTool({
  name: 'run_command',
  replaces: 'Bash',
  description:
    'Runs a command in bash, once the person allows it. Each command starts afresh in the folder, has no input, and ' +
    'leaves nothing running. Never use it to read or change a notebook.',
  input: z.object({
    command: z.string().min(1).max(32_000),
    description: z.string().max(200).optional().describe('What it does, in a few plain words for the person.'),
    timeout: z.int().min(1).max(3_600_000).default(120_000).describe('In milliseconds.'),
  }),
  asks: true,
  title: ({ command }) => `Run ${command}`,
  async run({ command, description, timeout }, { ask, folders, signal }) {
    await ask(commandRequest(await loadShellParser(), command, description));
    const { output, exitCode, timedOut } = await runInBash(command, folders.root, signal, timeout);
    if (exitCode === 0) return { text: output || '[No output]' };
    const ending = timedOut ? `Stopped after ${timeout / 1000} s` : `Exit code ${exitCode ?? 'none: it was killed'}`;
    return { text: `${output}\n[${ending}]`.trimStart(), failed: true };
  },
});

interface Finished {
  /** Both streams. Of a long output, the start and the end. */
  readonly output: string;
  readonly exitCode: number | null;
  readonly timedOut: boolean;
}

/** Runs a command to its end, without any agent's credentials. Nothing that it started outlives it. */
async function runInBash(command: string, cwd: string, signal: AbortSignal, timeoutMs: number): Promise<Finished> {
  signal.throwIfAborted();
  const child = spawnWatched('bash', ['-c', '--', command], { cwd, env: inheritedEnvironment() });

  const half = RESULT_LIMIT / 2;
  let kept = '';
  let leftOut = 0;
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (chunk: string) => {
      kept += chunk;
      if (kept.length <= RESULT_LIMIT) return;
      leftOut += kept.length - RESULT_LIMIT;
      kept = kept.slice(0, half) + kept.slice(-half);
    });
  }

  const timeout = AbortSignal.timeout(timeoutMs);
  const stop = (): void => {
    signalGroup(child);
    // A process that left the group could hold these open for ever.
    child.stdout?.destroy();
    child.stderr?.destroy();
  };
  const ending = AbortSignal.any([signal, timeout]);
  ending.addEventListener('abort', stop);
  await once(child, 'close').finally(() => ending.removeEventListener('abort', stop));
  signal.throwIfAborted();
  const output = leftOut ? `${kept.slice(0, half)}\n[${leftOut} characters left out]\n${kept.slice(half)}` : kept;
  return { output, exitCode: child.exitCode, timedOut: timeout.aborted };
}
