// What passes between Sayso, the embedded kernel's main thread and the thread that runs Python.

import type { MessagePort } from 'node:worker_threads';
import type { Channel, JupyterMessage } from '../protocol/message.ts';

export interface EmbeddedSettings {
  /** Holds the start-up snapshot and downloaded packages. */
  readonly cacheFolder: string;
  /** A copy of the Pyodide distribution to use in place of its CDN. */
  readonly mirror?: string;
}

export type ToSayso = JupyterMessage | { readonly endReason: string };

export interface PythonThreadData extends EmbeddedSettings {
  /** Python can't take events while it runs, so what must reach it then goes through these shared numbers. */
  readonly flags: Int32Array;
  /** Answers to `input()`. */
  readonly answers: MessagePort;
}

export const FLAG = {
  /** Pyodide polls this one for the number of a signal, and clears it. */
  signal: 0,
  /** 1 from an interrupt until Python has taken it. */
  interrupt: 1,
  /** 1 when a sleeping Python has something to look at. */
  wake: 2,
  /** The characters that Python has posted, and that are not yet on their way to Sayso. */
  backlog: 3,
} as const;

/** A request as JSON, or null to make an awaiting cell notice an interrupt. */
export type ToPython = string | null;

export type FromPython =
  | { readonly parent: string; readonly stream: string; readonly text: string }
  | { readonly parent: string; readonly channel: Channel; readonly type: string; readonly json: string };
