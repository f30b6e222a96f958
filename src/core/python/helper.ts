import type { Doubt } from '../dataflow/doubts.ts';
import type { Trait } from '../dataflow/traits.ts';
import { SaysoError } from '../errors.ts';
import type { CellKernel } from '../kernel.ts';
import type { Variable } from '../running/types.ts';
import type { Use } from './analysis/use.ts';
import arrays from './helper/arrays.py?raw';
import callbacks from './helper/callbacks.py?raw';
import closer from './helper/closer.py?raw';
import containers from './helper/containers.py?raw';
import databases from './helper/databases.py?raw';
import display from './helper/display.py?raw';
import faults from './helper/faults.py?raw';
import functions from './helper/functions.py?raw';
import heap from './helper/heap.py?raw';
import libraries from './helper/libraries.py?raw';
import loggers from './helper/loggers.py?raw';
import look from './helper/look.py?raw';
import namespace from './helper/namespace.py?raw';
import native from './helper/native.py?raw';
import peek from './helper/peek.py?raw';
import readers from './helper/readers.py?raw';
import regions from './helper/regions.py?raw';
import scan from './helper/scan.py?raw';
import settings from './helper/settings.py?raw';
import unread from './helper/unread.py?raw';
import variables from './helper/variables.py?raw';
import watch from './helper/watch.py?raw';

/** The helper's number for a binding, a region or a snapshot of a setting. */
export type Handle = number;

/** What to put back. `null` stands for the way that it was before any cell ran. */
export interface Arrangement {
  readonly names: readonly (readonly [string, Handle | null])[];
  readonly settings: readonly (readonly [string, Handle | null])[];
  readonly drop: readonly Handle[];
}

export interface Arranged {
  /** Values that can no longer be put back. */
  readonly lost: readonly Handle[];
  /** Settings that could not be put back. */
  readonly stuck: readonly string[];
}

/** What the helper needs to know of the cell that is about to run. */
export interface Briefing {
  readonly reads: readonly string[];
  readonly uses: readonly (readonly [string, Use])[];
  readonly inputUses: readonly (readonly [string, Use])[];
  readonly doubts: readonly Doubt[];
  readonly changesDatabases: boolean;
  /** Sure to be bound if the cell succeeds. */
  readonly binds: readonly string[];
  /** Bound on some paths only, and never read before that. */
  readonly mayBind: readonly string[];
  /** Names whose present values are worth keeping. */
  readonly replaces: readonly string[];
  /** Names bound to a part of another value. */
  readonly aliases: readonly string[];
  readonly resizes: readonly string[];
  readonly imports: readonly (readonly [string, string])[];
  readonly stars: readonly string[];
  readonly libraries: readonly string[];
  readonly patches: readonly string[];
  /** The settings that the cell's own code could change. */
  readonly maySet: readonly string[];
}

export interface Holder {
  readonly handle: Handle;
  readonly digest: string;
  readonly regions: readonly Handle[];
  readonly names: readonly string[];
  readonly traits: readonly Trait[];
}

type Named = Holder & { readonly name: string };

/** What a cell did. */
export interface Report {
  readonly bound: readonly (Named & { readonly keepable: boolean })[];
  readonly deleted: readonly string[];
  /** By name, the module that `import *` took it from. */
  readonly starred: Readonly<Record<string, string>>;
  /** A region has `survived` if it is the very object that its name had before, as one from a library's cache is. */
  readonly made: readonly (Named & { readonly survived: boolean })[];
  readonly changed: readonly Holder[];
  readonly settings: readonly Named[];
  /** The user's own modules whose data changed, each with a digest of it. */
  readonly modules: readonly (readonly [string, string])[];
  /** Whether pyplot has a figure open, and whether that is the one that the cell found open. */
  readonly figure: 'none' | 'same' | 'other';
  readonly lost: readonly Handle[];
}

interface Methods {
  arrange(request: Arrangement): Arranged;
  before(request: Arrangement & Briefing): Arranged;
  /** Without `succeeded`, it gives nothing unless IPython has said how the cell ended. */
  after(request: { readonly succeeded?: boolean }): Report | null;
  /** These two go around a cell without waiting for it, so the helper asks IPython what came of the cell. */
  mark(request: Arrangement & Briefing): Arranged;
  review(request: Record<string, never>): Report & { readonly ran: boolean; readonly succeeded: boolean };
  /** Code is about to run outside any cell. */
  expect_callback(request: object): null;
  /** The bindings and regions that such code has changed since this was last asked. */
  called_back(request: object): { readonly changed: readonly Handle[]; readonly lost: readonly Handle[] };
  variables(request: { readonly names?: readonly string[] }): readonly Omit<Variable, 'cellIds'>[];
}

// Each comes after those that it imports.
const MODULES = {
  ...{
    peek,
    faults,
    look,
    arrays,
    containers,
    native,
    databases,
    functions,
    readers,
    scan,
    closer,
    unread,
    regions,
    namespace,
    heap,
  },
  ...{ settings, display, libraries, loggers, callbacks, variables, watch },
};
// A debugger steps over code whose file name starts with "<frozen ".
const LOADER = `
import json, sys, types
compiled = getattr(sys.modules.get("_sayso"), "compiled", {})
package = sys.modules["_sayso"] = types.ModuleType("_sayso")
package.__path__, package.compiled = [], compiled
for name, source in json.loads(sources).items():
    module = sys.modules["_sayso." + name] = types.ModuleType("_sayso." + name)
    module.__package__ = "_sayso"
    compiled[source] = compiled.get(source) or compile(source, "<frozen sayso." + name + ">", "exec")
    exec(compiled[source], vars(module))
package.answer = module.answer
`;

/** JSON's strings are Python's too. */
const literal = JSON.stringify;

/** Gives a kernel a new helper. Where there was one before, nothing has to be compiled again. */
export function helperInstaller(): string {
  const sources = literal(JSON.stringify(MODULES));
  return `__import__('builtins').exec(${literal(LOADER)}, {'sources': ${sources}}) or ''`;
}

/** `faults` are those that it has met since the last reply, and which it mostly went on from. */
interface Reply<T> {
  readonly answer: T;
  readonly failure?: string;
  readonly faults: readonly string[];
}

/** For an expression that ends in the helper's `reply`. */
export async function evaluateReply<T>(kernel: CellKernel, expression: string): Promise<T> {
  const { answer, failure, faults }: Reply<T> = JSON.parse(await kernel.evaluate(expression));
  for (const fault of faults) console.error(`sayso: the helper in the kernel could not ${fault}`);
  if (failure !== undefined) throw new SaysoError('INTERNAL_ERROR', `The helper in the kernel failed (${failure}).`);
  return answer;
}

export function askHelper<Name extends keyof Methods>(
  kernel: CellKernel,
  method: Name,
  request: Parameters<Methods[Name]>[0],
): Promise<ReturnType<Methods[Name]>> {
  // The user may have bound `globals` to something else.
  const call = `answer((lambda: 0).__globals__, '${method}', ${literal(JSON.stringify(request))})`;
  return evaluateReply(kernel, `__import__('_sayso').${call}`);
}
