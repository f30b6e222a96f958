import type { JupyterMessage } from './message.ts';

/** A line to one kernel process. It carries messages and knows nothing of their meaning. */
export interface Transport {
  /** Messages arrive in the order of the calls, also those sent before the kernel listens. */
  send(message: JupyterMessage): void;
  interrupt(): Promise<void>;
  /** Ends the process, politely if it isn't `busy`, and resolves when it is gone. */
  close(busy: boolean): Promise<void>;
}

export interface TransportListener {
  received(message: JupyterMessage): void;
  /** `reason` is a sentence for the person. */
  ended(reason: string): void;
  /** The kernel lives on, but is out of reach until `mended`. Messages that were on their way may be lost. */
  broke(note: string): void;
  mended(): void;
}

export type Connect = (listener: TransportListener) => Promise<Transport>;
