// The embedded kernel's process. Python runs on another thread, so this one is always free to pass on its output,
// interrupt it and end it.

import { MessageChannel, Worker } from 'node:worker_threads';
import type { JsonObject } from '../../core/json.ts';
import { packagePath } from '../../system/package-root.ts';
import { type Channel, type JupyterMessage, newMessage } from '../protocol/message.ts';
import { FLAG, type FromPython, type PythonThreadData, type ToPython, type ToSayso } from './bridge.ts';

const SIGINT = 2;
/** Writes that come within this time travel as one message. */
const BATCH_MS = 15;
const INTERRUPT_REPEAT_MS = 25;
const KILL_AFTER_MS = 5000;
const KILLED =
  'The code did not respond to the interrupt within 5 seconds, so the embedded kernel was stopped. Its variables are gone.';

const flags = new Int32Array(new SharedArrayBuffer(Object.keys(FLAG).length * Int32Array.BYTES_PER_ELEMENT));
const answers = new MessageChannel();
const workerData: PythonThreadData = { ...JSON.parse(process.argv[2] ?? ''), flags, answers: answers.port2 };
const python = new Worker(packagePath('dist/server/embedded-python.js'), {
  workerData,
  transferList: [answers.port2],
  // Python's recursion uses this stack, and Node's default would overflow before Python's own limit.
  resourceLimits: { stackSizeMb: 64 },
});

let batch: { readonly parent: string; readonly stream: string; text: string } | undefined;
let interrupting: NodeJS.Timeout | undefined;

function tellSayso(message: ToSayso, sent: () => void): void {
  process.send?.(message, undefined, undefined, sent);
}

function send(channel: Channel, type: string, content: JsonObject, parent: string, length: number): void {
  tellSayso({ ...newMessage(channel, type, content), parent_header: { msg_id: parent } }, () => {
    Atomics.sub(flags, FLAG.backlog, length);
    Atomics.notify(flags, FLAG.backlog);
  });
}

function flush(): void {
  if (batch) send('iopub', 'stream', { name: batch.stream, text: batch.text }, batch.parent, batch.text.length);
  batch = undefined;
}

function passOn(message: FromPython): void {
  if ('stream' in message && batch?.stream === message.stream && batch.parent === message.parent) {
    batch.text += message.text;
    return;
  }
  flush();
  if ('stream' in message) {
    batch = { ...message };
    setTimeout(flush, BATCH_MS);
  } else {
    send(message.channel, message.type, JSON.parse(message.json), message.parent, message.json.length);
  }
}

/** A normal exit would wait for the Python thread, which may be stuck. */
function die(): void {
  process.kill(process.pid, 'SIGKILL');
}

function end(endReason: string): void {
  flush();
  tellSayso({ endReason }, die);
}

function wake(): void {
  Atomics.store(flags, FLAG.wake, 1);
  Atomics.notify(flags, FLAG.wake);
}

/** Repeats until Python takes it: Pyodide can miss a signal, and compiled code looks for none. */
function interrupt(): void {
  const began = Date.now();
  const signal = () => {
    if (Atomics.load(flags, FLAG.interrupt) === 0) return clearInterval(interrupting);
    if (Date.now() - began > KILL_AFTER_MS) return end(KILLED);
    Atomics.store(flags, FLAG.signal, SIGINT);
    wake();
    python.postMessage(null satisfies ToPython);
  };
  if (Atomics.exchange(flags, FLAG.interrupt, 1) === 1) return;
  clearInterval(interrupting);
  interrupting = setInterval(signal, INTERRUPT_REPEAT_MS);
  signal();
}

process.on('message', ({ header, metadata, content }: JupyterMessage) => {
  if (header.msg_type === 'interrupt_request') {
    interrupt();
  } else if (header.msg_type === 'input_reply') {
    answers.port1.postMessage(content.value);
    wake();
  } else {
    python.postMessage(
      JSON.stringify({ id: header.msg_id, type: header.msg_type, metadata, content }) satisfies ToPython,
    );
  }
});
process.on('disconnect', die);
python.on('message', passOn);
python.on('error', (error) => end(`The embedded kernel crashed: ${error.message}`));
python.on('exit', (code) => end(`The kernel exited with code ${code}.`));
