import { messageOf, SaysoError } from '../errors.ts';
import type { CellKernel } from '../kernel.ts';
import type { FilePlaces, FileRecord, FilesPutBack } from '../running/file-undo.ts';
import type { Variable } from '../running/types.ts';
import { HELPER_SOURCES } from './helper-sources.ts';
import type {
  Arranged,
  Arrangement,
  CalledBack,
  DiskCheck,
  DiskNews,
  Expectations,
  Handle,
  LateReads,
  Observation,
} from './observation.ts';
import type { HeldResults, WantedResult } from './results.ts';
import type { FindRequest, Loaded, StoreRequest, StoreWish } from './stored-values.ts';
import type { TableMethods } from './table-helper.ts';
import type { CopyRequest } from './try-script.ts';

/**
 * All that Sayso asks of Python. To add a method, add a line here and a function to a file in helper/: `file.function`
 * gets the notebook's names and the request. A name with no dot is a method of the `Watcher`, and needs `start` first.
 */
interface Methods extends TableMethods {
  start(request: object): null;
  arrange(request: Arrangement): Arranged;
  before(request: Arrangement & Expectations & { readonly store?: StoreWish }): Arranged;
  /** It is sent without waiting for the cell, so the helper asks IPython what came of that. */
  after(request: object): Observation;
  /** For a cell that `mayBeStored`. It gives why it wasn't. With null, it only lets go of that cell's values. */
  store_run(request: StoreRequest | null): string | null;
  find_stored(request: Arrangement & FindRequest): Arranged & { readonly isFound: boolean };
  /** Loads what was found, in the cell's place between `before` and `after`. */
  load_stored(request: object): Loaded | null;
  finish_storing(request: { readonly seconds: number }): null;
  /** For a try. It gives the handles of what can't be copied, and writes the file only if there are none. */
  copy_out(request: CopyRequest): readonly Handle[];
  /** These three are for the confined kernel. The last gives the first thing that its code was refused. */
  'trying.warm'(request: { readonly modules: readonly string[] }): null;
  'trying.receive'(request: { readonly path: string | null }): null;
  'wishes.first'(request: object): string | null;
  /** Code is about to run outside any cell. */
  expect_callback(request: object): null;
  called_back(request: object): CalledBack;
  /** These two give nothing while a cell runs. Only a `thorough` check goes through a cell's many files. */
  check_disk(request: { readonly thorough: boolean }): DiskCheck | null;
  disk_chores(request: object): DiskNews | null;
  variables(request: { readonly names?: readonly string[] }): readonly Omit<Variable, 'cellIds'>[];
  /** It gives nothing while a cell runs. */
  'outside.take_late_reads'(request: object): LateReads | null;
  'results.put'(request: { readonly results: readonly WantedResult[] }): HeldResults;
  'file_store.settle'(request: FilePlaces): null;
  'file_undo.put_back'(request: { readonly records: readonly FileRecord[]; readonly places: FilePlaces }): FilesPutBack;
  'folder.follow'(request: Readonly<Record<'old' | 'new' | 'trash', string>> & { readonly onServer: boolean }): null;
  /** Empty where the kernel doesn't have it. */
  'assets.read'(request: {
    readonly kind: 'bokeh' | 'widget';
    readonly name: string;
    readonly version?: string;
  }): string;
}

const MAX_FAULTS = 20;

/** JSON's strings are Python's too. */
const literal = JSON.stringify;

const LOADER = `
import json, types
package = types.ModuleType("_sayso")
exec(compile(json.loads(files)["./__init__.py"], "<frozen sayso>", "exec"), vars(package))
package.install(package, files)
`;

/** An expression that gives a kernel the helper. Whoever connects to a Python kernel has it evaluated first. */
export function helperInstaller(): string {
  return `__import__('builtins').exec(${literal(LOADER)}, {'files': ${literal(JSON.stringify(HELPER_SOURCES))}}) or ''`;
}

/** `faults` are those that it has met since the last reply, and which it mostly went on from. */
interface HelperReply<T> {
  readonly answer: T;
  readonly failure?: string;
  readonly faults: readonly string[];
}

export async function askHelper<Name extends keyof Methods>(
  kernel: Pick<CellKernel, 'evaluate'>,
  method: Name,
  request: Parameters<Methods[Name]>[0],
): Promise<ReturnType<Methods[Name]>> {
  // The user may have bound `globals` to something else.
  const call = `__import__('_sayso').answer((lambda: 0).__globals__, '${method}', ${literal(JSON.stringify(request))})`;
  const { answer, failure, faults }: HelperReply<ReturnType<Methods[Name]>> = JSON.parse(await kernel.evaluate(call));
  // In a try's kernel, code that no one has allowed could have written these.
  for (const fault of faults.slice(0, MAX_FAULTS))
    console.error(`sayso: the helper in the kernel could not ${fault.slice(0, 500).replace(/\p{Cc}/gu, ' ')}`);
  if (failure !== undefined) throw new SaysoError('INTERNAL_ERROR', `The helper in the kernel failed (${failure}).`);
  return answer;
}

/** The helper in one kernel process, for those who keep books in step with it. */
export class HelperLine {
  /** It has failed, so the books can no longer be trusted. */
  fault: string | undefined;
  readonly #kernel: CellKernel;
  #started: Promise<unknown> | undefined;

  constructor(kernel: CellKernel) {
    this.#kernel = kernel;
  }

  get isOpen(): boolean {
    // To ask a kernel that has ended would start another.
    const { status } = this.#kernel.info;
    return this.#started !== undefined && this.fault === undefined && status !== 'off' && status !== 'dead';
  }

  start(): Promise<unknown> {
    this.#started ??= this.#guarded(askHelper(this.#kernel, 'start', {}));
    return this.#started;
  }

  /** It gives nothing where it fails. */
  ask<Name extends keyof Methods>(
    method: Name,
    request: Parameters<Methods[Name]>[0],
  ): Promise<ReturnType<Methods[Name]> | undefined> {
    return this.#guarded(askHelper(this.#kernel, method, request));
  }

  async #guarded<T>(answer: Promise<T>): Promise<T | undefined> {
    try {
      return await answer;
    } catch (error) {
      this.fault ??= messageOf(error);
      return undefined;
    }
  }
}
