import { z } from 'zod';
import { commandRequest } from '../../core/rules/command.ts';
import { runProgram } from './process.ts';
import { loadShellParser } from './shell-parser.ts';
import { defineMachineTool } from './tool.ts';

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
    const options = { cwd: folders.root, signal, timeoutMs: timeout };
    const { output, exitCode, timedOut } = await runProgram('bash', ['-c', '--', command], options);
    if (exitCode === 0) return { text: output || '[No output]' };
    const ending = timedOut ? `Stopped after ${timeout / 1000} s` : `Exit code ${exitCode ?? 'none: it was killed'}`;
    return { text: `${output}\n[${ending}]`.trimStart(), failed: true };
  },
});
