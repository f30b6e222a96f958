import type { JsonObject } from './json.ts';
import type { Cell } from './notebook/cell.ts';
import type { MimeBundle, Output } from './notebook/output.ts';
import type { PlannedInstall } from './packages/installation.ts';
import type { Listenable } from './signal.ts';
import type { WidgetModels } from './widgets/state.ts';

export interface KernelChoice {
  readonly id: string;
  /** For the header, such as "Python 3.12 (.venv)". */
  readonly label: string;
  /** Lower case, such as "python". */
  readonly language: string;
  readonly origin: 'environment' | 'kernelspec' | 'server' | 'embedded';
  /** Where it lives: a path or an address. */
  readonly detail: string;
  /** It can't be used until it has ipykernel, which this command installs. */
  readonly install?: string;
  /** Its server didn't answer when it was last asked. */
  readonly away?: boolean;
}

export interface KernelInfo extends KernelChoice {
  readonly status: 'off' | 'starting' | 'idle' | 'busy' | 'reconnecting' | 'dead';
  /** Why it died or can't start, or that it stands in for a kernel that isn't here. */
  readonly note?: string;
  /** The environment that it stands in for, which lacks ipykernel. */
  readonly offer?: KernelChoice;
}

export type ExecutionEvent =
  | { readonly type: 'count'; readonly executionCount: number }
  | { readonly type: 'output'; readonly output: Output; readonly displayId?: string }
  | { readonly type: 'update'; readonly displayId: string; readonly data: MimeBundle; readonly metadata: JsonObject }
  | { readonly type: 'clear'; readonly wait: boolean }
  | { readonly type: 'input'; readonly prompt: string; readonly password: boolean; reply(text: string): void };

export type ExecutionResult =
  | { readonly status: 'ok' }
  | { readonly status: 'error'; readonly ename: string; readonly evalue: string; readonly traceback: readonly string[] }
  /** The kernel died, or was restarted, before the code ended. */
  | { readonly status: 'aborted'; readonly reason: string };

/** Whether a message of this type to a kernel can run the user's code: as a cell, or as a widget's callback. */
export function runsCode(messageType: unknown): boolean {
  return messageType === 'execute_request' || messageType === 'comm_msg';
}

/** Code that runs outside any cell. */
export interface Callback {
  readonly byWidget: boolean;
}

export interface Completions {
  readonly from: number;
  readonly to: number;
  readonly matches: readonly { readonly text: string; readonly type?: string }[];
}

/**
 * A notebook's kernel. The object outlives the process behind it. A call that needs the process starts it, and
 * throws KERNEL_UNAVAILABLE if it can't. Positions in code count UTF-16 units, as JavaScript does.
 */
export interface Kernel {
  readonly info: KernelInfo;
  readonly infoChanged: Listenable<void>;
  /** The process ended or was replaced, so all that it held is gone. */
  readonly cleared: Listenable<void>;
  /** A widget's callback is about to run. What is evaluated at once reaches the kernel first. */
  readonly callingBack: Listenable<Callback>;
  /** Code has run outside any cell: a widget's callback, or what another client of the kernel sent. */
  readonly calledBack: Listenable<Callback>;
  /** Those of the process, where this host keeps them. */
  readonly widgets?: WidgetModels | undefined;
  start(): Promise<void>;
  /** Events can follow the result, for as long as a thread that the code started goes on printing. Scratch code has no `cellId`. */
  execute(code: string, onEvent: (event: ExecutionEvent) => void, cellId?: string): Promise<ExecutionResult>;
  /**
   * Python only. Evaluates an expression whose value is a `str`, in the user's namespace, and leaves no history,
   * count or output. Calls of this and `execute` reach the kernel in order, so they can be sent without waiting.
   */
  evaluate(expression: string): Promise<string>;
  complete(code: string, cursor: number): Promise<Completions>;
  /** Help on the name at the cursor, as text that may hold ANSI colours. */
  inspect(code: string, cursor: number): Promise<string | null>;
  /** For a Python environment on this machine: how its own tool would install these. */
  ownInstaller(packages: readonly string[]): PlannedInstall | undefined;
  interrupt(): Promise<void>;
  restart(): Promise<void>;
  shutdown(): Promise<void>;
}

/** All that the core asks of a kernel. A host with an editor and outputs of its own provides no more. */
export type CellKernel = Pick<
  Kernel,
  'info' | 'infoChanged' | 'cleared' | 'start' | 'execute' | 'evaluate' | 'interrupt' | 'restart'
> &
  Partial<Pick<Kernel, 'callingBack' | 'calledBack' | 'ownInstaller' | 'widgets'>> & {
    /** Another page may be following it, and would be cut off by a helper that was started before it is needed. */
    readonly mayBeFollowed?: boolean;
    /** The host shows outputs from its file, or from before Sayso was there, like any others. So they need marks too. */
    readonly ranUnseen?: Listenable<UnseenRuns>;
  };

/** Cells as the host had them when Sayso came, and when their file was last saved, by the clock of the kernel's files. */
export interface UnseenRuns {
  readonly cells: readonly Cell[];
  readonly savedAt: number;
}
