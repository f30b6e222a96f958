import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterActivation } from '../local/environment.ts';
import launcher from '../local/launcher.py?raw';
import { type Program, startProcess } from '../local/process.ts';
import { newConnectionInfo, openSockets } from '../local/sockets.ts';
import { ipykernelAt, type Launch } from '../local/transport.ts';
import type { Transport, TransportListener } from '../protocol/transport.ts';
import { type ConfinedLimits, megabytes, watchLimits } from './limits.ts';
import { setUpProof } from './proof.ts';

const SCRIPTS = import.meta.glob<string>('./*.py', { query: '?raw', import: 'default', eager: true });
const UNPROVED = "Sayso can't confine a try on this machine";

export interface Confinement {
  /** Sayso's own folder, which it can't read. */
  readonly home: string;
  readonly limits: ConfinedLimits;
}

export interface ConfinedTransport extends Transport {
  /** It can read what is put here, but not change it. The folder goes with the process. */
  readonly inbox: string;
  /** From now on it is ended at its limits. Until now it has run no one's code, and to watch it would cost CPU. */
  watch(): void;
}

async function verdictOf({ child, ended }: Program): Promise<{ pid?: number; failure?: string }> {
  for await (const line of child.stdout ? createInterface(child.stdout) : [])
    if (line.startsWith('confined {')) return JSON.parse(line.slice(line.indexOf('{')));
  return { failure: await ended };
}

/** Starts a Python kernel that can change nothing and reach nothing. It throws unless that has been proved. */
export async function connectConfined(
  launch: Launch,
  directory: string,
  { home, limits }: Confinement,
  listener: TransportListener,
): Promise<ConfinedTransport> {
  const own = await realpath(await mkdtemp(join(tmpdir(), 'sayso-try-')));
  const [writable, script, connectionFile] = ['tmp', 'ipykernel_launcher.py', 'connection.json'].map((name) =>
    join(own, name),
  ) as [string, string, string];
  const info = await newConnectionInfo(own, true);
  if (info.transport !== 'ipc') {
    await rm(own, { recursive: true });
    throw new Error(`${UNPROVED}: the path of its temporary folder is too long.`);
  }
  const proof = await setUpProof(own, home);
  const sockets = [1, 2, 3, 4, 5].map((port) => `${info.ip}-${port}`);
  const orders = { ...proof.targets, ...limits, own, writable, sockets, hidden: [await realpath(home)] };
  // JSON's strings are Python's too.
  const [folder, text] = [own, JSON.stringify(orders)].map((each) => JSON.stringify(each));
  const entry = `import sys; sys.path.insert(0, ${folder}); __import__("confine").enter(${text}); del sys.path[0]\n`;
  await Promise.all([
    mkdir(writable),
    writeFile(script, entry + launcher),
    writeFile(connectionFile, JSON.stringify(info), { mode: 0o600 }),
    ...Object.entries(SCRIPTS).map(([name, source]) => writeFile(join(own, name), source)),
  ]);

  const argv = launch.argv.map((word) => word.replaceAll('{connection_file}', () => connectionFile));
  argv.splice(ipykernelAt(argv), 2, script, '--HistoryManager.enabled=False');
  // joblib then does with threads what it would with processes.
  const env = { ...launch.env, TMPDIR: writable, JOBLIB_MULTIPROCESSING: '0', JPY_PARENT_PID: String(process.pid) };
  const command = { argv: afterActivation(argv), cwd: directory, env, scratch: own, title: "The try's kernel" };
  const kernel = await startProcess({ ...command, stdio: ['ignore', 'pipe', 'pipe'], isTrusted: false }).catch(
    async (error) => {
      await proof.end();
      throw error;
    },
  );
  const { pid, failure } = await verdictOf(kernel);
  if (!(await proof.end()) || pid === undefined) {
    await kernel.stop(0);
    throw new Error(`${UNPROVED}: ${failure ?? 'it reached what it should not have'}.`);
  }

  let excess: string | undefined;
  const endFor = (reason: string | undefined): void => {
    excess ??= reason;
    if (reason) void kernel.stop(0);
  };
  const flood = () => endFor(`The try gave more than its ${megabytes(limits.outputBytes)} of output.`);
  const line = await openSockets(info, listener.received, true, { bytes: limits.outputBytes, onExcess: flood });
  const over = new AbortController();
  void kernel.ended.then((reason) => {
    over.abort();
    line.close();
    listener.ended(excess ?? reason);
  });
  return {
    inbox: own,
    watch: () => void watchLimits(pid, writable, limits, over.signal).then(endFor),
    send: (message) => line.send(message),
    interrupt: () => kernel.stop(0),
    close: () => kernel.stop(0),
  };
}
