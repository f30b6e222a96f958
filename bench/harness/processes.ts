import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Stage } from './stage.ts';

export type Command = readonly [program: string, ...args: string[]];

export interface Program {
  readonly child: ChildProcessWithoutNullStreams;
  /** Waits for `sign`, but fails as soon as the program does. */
  until<T>(awaited: string, sign: Promise<T>): Promise<T>;
}

/** Built from nothing, so that no setting of the machine's user helps or hinders a subject. */
export function environmentOf({ home }: Stage, more: Record<string, string> = {}): Record<string, string> {
  return { PATH: process.env.PATH ?? '', LANG: 'C.UTF-8', HOME: home, TMPDIR: home, ...more };
}

/** Starts a program in the stage's folder. It ends with the stage, and so does all that it has started. */
export function launch(stage: Stage, [program, ...args]: Command, env?: Record<string, string>): Program {
  const child = spawn(program, args, { cwd: stage.folder, env: environmentOf(stage, env) });
  stage.atEnd(() => killFamily(child));
  let log = '';
  child.stderr.on('data', (text) => {
    log = (log + text).slice(-2000);
  });
  child.stdout.resume();
  const failed = new Promise<never>((_, reject) => {
    child.on('error', reject).on('close', (code) => code !== 0 && reject(new Error(`It ended with ${code}.\n${log}`)));
  });
  failed.catch(() => {});
  return { child, until: (awaited, sign) => stage.within(awaited, Promise.race([sign, failed])) };
}

export async function runToEnd(stage: Stage, awaited: string, command: Command): Promise<void> {
  const { child, until } = launch(stage, command);
  await until(awaited, once(child, 'close'));
}

export async function firstLineOf({ child, until }: Program): Promise<string> {
  const [line] = await until('its first line', once(createInterface(child.stdout), 'line'));
  return line;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export function untilListening({ child, until }: Program, port: number): Promise<void> {
  const knock = async (): Promise<void> => {
    while (isRunning(child)) {
      const socket = connect(port, '127.0.0.1');
      const answered = await once(socket, 'connect').catch(() => false);
      socket.destroy();
      if (answered) return;
      await sleep(5);
    }
    // It has ended, and `until` tells why.
    await new Promise(() => {});
  };
  return until('its port', knock());
}

/** The ids of a process and of all that descend from it. */
export function familyOf(pid: number): number[] {
  const table = execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' }).trim().split('\n');
  const pairs = table.map((row) => row.trim().split(/\s+/).map(Number));
  const family = [pid];
  for (const member of family) family.push(...pairs.flatMap(([id = 0, parent]) => (parent === member ? [id] : [])));
  return family;
}

function isRunning({ exitCode, signalCode }: ChildProcessWithoutNullStreams): boolean {
  return exitCode === null && signalCode === null;
}

/** Kernels leave their server's process group, so a signal to the group would miss them. */
export async function killFamily(child: ChildProcessWithoutNullStreams): Promise<void> {
  if (child.pid === undefined || !isRunning(child)) return;
  for (const pid of familyOf(child.pid)) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch {
      // It is gone already.
    }
  }
  await once(child, 'exit');
}

/** Such as "Python 3.11.2" and "ipykernel 7.4.0". */
export function versionsIn(python: string, ...packages: string[]): string[] {
  const script = `import sys, platform, importlib.metadata as m
print("Python", platform.python_version())
for name in sys.argv[1:]: print(name, m.version(name))`;
  return execFileSync(python, ['-c', script, ...packages], { encoding: 'utf8' })
    .trim()
    .split('\n');
}
