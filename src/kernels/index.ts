import { SaysoError } from '../core/errors.ts';
import type { JsonObject } from '../core/json.ts';
import type { Kernel } from '../core/kernel.ts';
import { type Candidate, DEFAULT_KERNELSPEC, type KernelSource } from './candidate.ts';
import { openMachine } from './discovery/machine.ts';
import { ManagedKernel, type NotebookKernel } from './notebook-kernel.ts';
import { type OwnPick, pickKernel } from './pick.ts';
import { openServer } from './remote/source.ts';

export { ownPickOf } from './pick.ts';
export type { NotebookKernel, OwnPick };

export interface KernelOptions {
  /** The served folder. */
  readonly root: string;
  /** A path, a command or `embedded`. */
  readonly python?: string;
  readonly jupyterUrl?: string;
  readonly jupyterToken?: string;
}

export interface Kernels {
  /** Picks a kernel for a notebook in the absolute `directory`, and starts nothing. */
  forNotebook(notebook: {
    readonly directory: string;
    readonly metadata: JsonObject;
    readonly ownPick?: OwnPick | null;
  }): Promise<NotebookKernel>;
  /** `kernelspec` and `language_info` for a new notebook. */
  metadataForNew(directory: string, kernelName?: string): Promise<JsonObject>;
  shutdown(): Promise<void>;
}

async function openSource({ root, python, jupyterUrl, jupyterToken }: KernelOptions): Promise<KernelSource> {
  if (!jupyterUrl) return openMachine(root, python);
  if (python) throw new SaysoError('INVALID_ARGUMENT', 'Give either --python or --jupyter-url, not both.');
  return openServer(root, jupyterUrl, jupyterToken);
}

function findByName(candidates: readonly Candidate[], name: string): Candidate {
  const namesOf = ({ kernelspec }: Candidate) => Object.values(kernelspec ?? {});
  const found = candidates.find((each) => namesOf(each).some((known) => known.toLowerCase() === name.toLowerCase()));
  if (found) return found;
  const available = [...new Set(['python3', ...candidates.flatMap(({ kernelspec }) => kernelspec?.name ?? [])])];
  const message = `There is no kernel named ${name}. The kernels here are: ${available.join(', ')}.`;
  throw new SaysoError('INVALID_ARGUMENT', message, { available });
}

export async function openKernels(options: KernelOptions): Promise<Kernels> {
  const source = await openSource(options);
  const live = new Set<Kernel>();
  return {
    async forNotebook({ directory, metadata, ownPick }) {
      const pick = await pickKernel(source, directory, metadata, ownPick);
      return new ManagedKernel(pick, directory, { source, live });
    },
    async metadataForNew(directory, kernelName) {
      const anyPython = !kernelName || /^python3?$/i.test(kernelName);
      const named = anyPython ? undefined : findByName(await source.list(directory), kernelName);
      const language = named?.choice.language ?? 'python';
      return { kernelspec: named?.kernelspec ?? DEFAULT_KERNELSPEC, language_info: { name: language } };
    },
    async shutdown() {
      await Promise.all([...live].map((kernel) => kernel.shutdown()));
    },
  };
}
