import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { PYTHON } from '../checks/python.ts';
import { packagePath } from '../src/package-root.ts';
import type { Addresses } from '../src/server/http/control.ts';

export { PYTHON };

const cleanUps: (() => void)[] = [];
process.on('exit', () => {
  for (const cleanUp of cleanUps.reverse()) cleanUp();
});

/** A folder that goes when this process ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'sayso-bench-'));
  cleanUps.push(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Starts a program with a home of its own. It ends when this process does. */
export function launch(
  command: string,
  args: readonly string[],
  cwd: string,
  env: object = {},
): ChildProcessWithoutNullStreams {
  const home = scratchFolder();
  const child = spawn(command, args, { cwd, env: { PATH: process.env.PATH, HOME: home, SAYSO_HOME: home, ...env } });
  cleanUps.push(() => child.kill('SIGKILL'));
  return child;
}

export async function launchSayso(
  folder: string,
  ...args: string[]
): Promise<Addresses & { stop(): Promise<unknown> }> {
  const flags = ['--json', '--no-open', '--python', PYTHON];
  const sayso = launch(process.execPath, [packagePath('dist/server/sayso.js'), ...args, ...flags], folder);
  const [line] = await once(createInterface(sayso.stdout), 'line');
  return { ...JSON.parse(line), stop: () => Promise.all([once(sayso, 'exit'), sayso.kill()]) };
}

/** A notebook whose cells have the ids c0, c1 and so on. A cell is code unless its fields say otherwise. */
export function notebookOf(
  length: number,
  fieldsAt: (index: number) => { source: string; cell_type?: string; outputs?: object[] },
): string {
  const cells = Array.from({ length }, (_, index) => {
    const { source, cell_type = 'code', outputs = [] } = fieldsAt(index);
    const result = cell_type === 'code' && { execution_count: index + 1, outputs };
    return { cell_type, id: `c${index}`, metadata: {}, ...result, source: source.split(/(?<=\n)/) };
  });
  return `${JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 5 }, null, 1)}\n`;
}

export function printing(text: string): object[] {
  return [{ name: 'stdout', output_type: 'stream', text: [text] }];
}
