// The thread that runs Python. The kernel itself is the package sayso_kernel; this is what it needs of Node.

import { parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import { logFault } from '../../system/errors.ts';
import { fetchThroughProxies } from '../../system/fetching.ts';
import type { Channel } from '../protocol/message.ts';
import { bootPyodide } from './boot.ts';
import { FLAG, type FromPython, type PythonThreadData, type ToPython } from './bridge.ts';
import { mountDisk } from './disk.ts';
import { PackageLoader } from './packages.ts';

const MOST_BACKLOG = 2 ** 20;

const { flags, answers, ...settings }: PythonThreadData = workerData;

/** Waits while Sayso is behind, so that a flood piles up nowhere, and an interrupt shows at once. */
function post(message: FromPython): void {
  while (Atomics.load(flags, FLAG.backlog) > MOST_BACKLOG)
    Atomics.wait(flags, FLAG.backlog, Atomics.load(flags, FLAG.backlog), 50);
  Atomics.add(flags, FLAG.backlog, ('stream' in message ? message.text : message.json).length);
  parentPort?.postMessage(message);
}

await fetchThroughProxies();
const pyodide = await bootPyodide(settings);
const packages = new PackageLoader(pyodide, settings);

/** Typed for Python in sayso_kernel/host.py. */
const host = {
  send: (channel: Channel, type: string, json: string, parent: string) => post({ channel, type, json, parent }),
  write: (stream: string, text: string, parent: string) => post({ stream, text, parent }),
  wait(milliseconds: number): void {
    Atomics.wait(flags, FLAG.wake, 0, milliseconds);
    Atomics.store(flags, FLAG.wake, 0);
  },
  take_interrupt: (): boolean => Atomics.exchange(flags, FLAG.interrupt, 0) === 1,
  take_answer: (): string | undefined => receiveMessageOnPort(answers)?.message,
  find_package: (name: string) => packages.find(name),
  load_package: (name: string) => packages.load(name),
  log: logFault,
  exit: (code: number) => process.exit(code),
};

// What compiled code prints passes by `sys.stdout`. With no parent, it counts as the latest cell's.
function writerTo(stream: string): { write(bytes: Uint8Array): number } {
  const decoder = new TextDecoder();
  return {
    write(bytes: Uint8Array): number {
      host.write(stream, decoder.decode(bytes, { stream: true }), '');
      return bytes.length;
    },
  };
}
pyodide.setStdout(writerTo('stdout'));
pyodide.setStderr(writerTo('stderr'));
pyodide.setStdin({ stdin: () => null });

const kernel = pyodide.pyimport('sayso_kernel.kernel');
kernel.start(host, JSON.stringify({ ...mountDisk(pyodide), environment: process.env }));
pyodide.setInterruptBuffer(flags);

// A task that the user left failing must not end the kernel. Only an error that Pyodide can't survive does.
process.on('unhandledRejection', (error: { pyodide_fatal_error?: boolean } | undefined) => {
  if (error?.pyodide_fatal_error) throw error;
});

const { receive, notice_interrupt: noticeInterrupt } = kernel;
parentPort?.on('message', (request: ToPython) => (request === null ? noticeInterrupt() : receive(request)));
