// How expressions get to a Python kernel and their answers back, in both hosts. evaluator.py is the kernel's end.

import { SaysoError } from '../errors.ts';
import source from './evaluator.py?raw';

/**
 * Goes in a request's metadata as `sayso`. Those under `busy` are evaluated before the request, and those under `idle`
 * after it. Their answers come as `sayso` in the content of that status.
 */
export type Expressions = { readonly client: string; readonly busy: string[]; readonly idle?: string[] };

export type Evaluated = { readonly text?: string; readonly error?: string };

export interface Evaluation {
  readonly expression: string;
  /** With nothing if the kernel gave no answer. */
  settle(outcome: Evaluated | undefined): void;
}

/** Code for a silent request. `byComm` is for a kernel that sends its statuses from outside Python, as JupyterLite's. */
export function evaluatorInstaller(client: string, byComm = false): string {
  const program = `${source}\nserve('${client}', ${byComm ? 'True' : 'False'})`;
  // A debugger steps over code with such a file name.
  const compiled = `__import__('builtins').compile(${JSON.stringify(program)}, '<frozen sayso>', 'exec')`;
  return `__import__('builtins').exec(${compiled}, {})`;
}

export function textOrThrow(outcome: Evaluated | undefined): string {
  if (typeof outcome?.text === 'string') return outcome.text;
  const cause = outcome?.error ?? 'it gave no answer';
  throw new SaysoError('INTERNAL_ERROR', `The kernel could not evaluate an expression (${cause}).`);
}
