import { SaysoError } from '../errors.ts';
import type { CellKernel } from '../kernel.ts';
import type { Variable } from '../running/types.ts';
import { HELPER_SOURCES } from './helper-sources.ts';
import type { Arranged, Arrangement, Expectations, Handle, Observation } from './observation.ts';

interface Methods {
  arrange(request: Arrangement): Arranged;
  before(request: Arrangement & Expectations): Arranged;
  /** Without `succeeded`, it gives nothing unless IPython has said how the cell ended. */
  after(request: { readonly succeeded?: boolean }): Observation | null;
  /** These two go around a cell without waiting for it, so the helper asks IPython what came of the cell. */
  mark(request: Arrangement & Expectations): Arranged;
  review(request: Record<string, never>): Observation & { readonly ran: boolean; readonly succeeded: boolean };
  /** Code is about to run outside any cell. */
  expect_callback(request: object): null;
  /** The bindings and regions that such code has changed since this was last asked. */
  called_back(request: object): { readonly changed: readonly Handle[]; readonly lost: readonly Handle[] };
  variables(request: { readonly names?: readonly string[] }): readonly Omit<Variable, 'cellIds'>[];
}

// A debugger steps over code whose file name starts with "<frozen ".
const LOADER = `
import importlib, json, sys
from importlib.machinery import ModuleSpec
files = {"_sayso" + path[1:-3].replace("/", "."): text for path, text in json.loads(sent).items()}
sources = {name.replace(".__init__", ""): text for name, text in files.items()}
compiled = getattr(sys.modules.get("_sayso"), "compiled", {})
class Finder:
    def find_spec(name, *_): return ModuleSpec(name, Finder, is_package=name not in files) if name in sources else None
    def create_module(_): pass
    def exec_module(module):
        text = sources[module.__name__]
        compiled[text] = compiled.get(text) or compile(text, "<frozen " + module.__name__[1:] + ">", "exec")
        exec(compiled[text], vars(module))
for name in sources: sys.modules.pop(name, None)
sys.meta_path.insert(0, Finder)
try:
    for name in sources: importlib.import_module(name)
finally:
    sys.meta_path.remove(Finder)
vars(sys.modules["_sayso"]).update(compiled=compiled, answer=sys.modules["_sayso.watch"].answer)
`;

/** JSON's strings are Python's too. */
const literal = JSON.stringify;

/** Gives a kernel a new helper. Where there was one before, nothing has to be compiled again. */
export function helperInstaller(): string {
  const sent = literal(JSON.stringify(HELPER_SOURCES));
  return `__import__('builtins').exec(${literal(LOADER)}, {'sent': ${sent}}) or ''`;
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
