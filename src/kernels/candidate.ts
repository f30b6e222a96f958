import type { JsonObject } from '../core/json.ts';
import type { KernelChoice } from '../core/kernel.ts';
import type { Connect } from './protocol/transport.ts';

/** A kernel that could be started. */
export interface Candidate {
  readonly choice: KernelChoice;
  /** What a notebook stores to name this kernel. Only a kernelspec has one. */
  readonly kernelspec?: { readonly name: string; readonly display_name: string; readonly language: string };
  /** Starting it is known to run nothing that the served folder holds. */
  readonly startsClean: boolean;
  /** `directory` becomes the kernel's working directory. */
  connectIn(directory: string): Connect;
}

/** A place where kernels are found: this machine, or a Jupyter server. */
export interface KernelSource {
  /** The Python that was named on the command line. */
  readonly named?: Candidate;
  /** All that a notebook in `directory` could use, best first. */
  list(directory: string): Promise<Candidate[]>;
  /** The kernel for Python notebooks that goes before the one that they name. */
  preferredPython(directory: string): Candidate | undefined;
  /** Says so if the environment that the person would expect can't be used. */
  whyNotEnvironment(directory: string): string | undefined;
}

export const DEFAULT_KERNELSPEC: JsonObject = { display_name: 'Python 3', language: 'python', name: 'python3' };
