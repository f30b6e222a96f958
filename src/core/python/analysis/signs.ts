import { interned } from '../../interned.ts';
import { packageOf, traitsBySigns } from '../libraries.ts';
import { detail, type Trait } from '../traits.ts';
import { effectOfCall, effectOfPath, mayOpenAddress } from './effects.ts';
import { traitsOfDatabaseCall } from './sql.ts';
import { type Call, descendants, dottedPath, readCall, type SyntaxNode, stringContent, wordsIn } from './syntax.ts';
import { wordSet } from './use.ts';

export const traitsOfWord = interned((word): readonly Trait[] => traitsBySigns('words', word));

/** For the text of what is called or assigned to. */
export function traitsOfTarget(text: string): Trait[] {
  return traitsBySigns('paths', text);
}

/** IPython's names for the last three results, and for each by its execution count. */
export function isResultName(name: string): boolean {
  return /^_(_{0,2}|[1-9]\d*)$/.test(name);
}

export function isSeeding(name: string): boolean {
  return /seed|^set_?state$|^set_rng_state$/.test(name);
}

/** What a cell does by using a name that was imported from this dotted path, whatever the name is. */
export function traitsOfImport(imported: string): Trait[] {
  const traits: Trait[] = [detail('library', packageOf(imported)), ...traitsBySigns('imports', imported)];
  const effect = effectOfPath(imported);
  if (effect) traits.push(detail('effect', effect));
  if (/\brandom\./.test(imported) && isSeeding(imported.split('.').at(-1) ?? '')) traits.push('seeds');
  return traits;
}

export function traitsOfCall(call: Call, buffers: ReadonlySet<string>): Trait[] {
  const { name, receiver, positional, keywords, callee } = call;
  const path = dottedPath(callee);
  const traits = traitsOfTarget(path ?? '');
  const effect = effectOfCall(call, buffers);
  if (effect) traits.push(detail('effect', effect));
  traits.push(...traitsOfDatabaseCall(call));
  if (/^(register|add_type$)/.test(name) && path) traits.push(detail('registers', path));
  if (
    path &&
    (isSeeding(name) || /(?:^|\.)(?:set|enable|disable)(?!default$)[^.]+$|config\.(?:update|set)$/.test(path))
  )
    traits.push(detail('configures', path));
  const action = /^(filterwarnings|simplefilter)$/.test(name) && stringContent(positional[0] ?? keywords.get('action'));
  if (action === 'error') traits.push(detail('sets', 'warnings'));
  if (mayOpenAddress(call)) traits.push('opens');
  if (isSeeding(name) && positional.length + keywords.size > 0) traits.push('seeds');
  if (/^(run_(line_magic|cell_magic|cell)|magic)$/.test(name)) traits.push('everything', 'anything');
  if (receiver) return traits;
  if (name === 'exec' || name === 'globals') traits.push('everything', 'anything');
  if (name === 'eval' && stringContent(positional[0]) === undefined) traits.push('everything');
  if (name === 'eval' && /^[rR]?[fF]/.test(positional[0]?.text ?? '')) traits.push('everything');
  return traits;
}

const VOLATILE_MAKERS = wordSet(`
  default_rng RandomState Random iter map filter zip enumerate reversed open count cycle chain islice reader
  defaultdict figure subplots subplot add_subplot gca`);

export function makesVolatile(value: SyntaxNode): boolean {
  return value.type === 'generator_expression' || (value.type === 'call' && VOLATILE_MAKERS.has(readCall(value).name));
}

function isFormula(text: string): boolean {
  return /^[^~/\\]*~[^/\\]/.test(text);
}

function atNames(text: string): string[] {
  return wordsIn((text.match(/(?<!\w)@\p{ID_Continue}+/gu) ?? []).join(' '));
}

/** The names in a value's strings that would be looked up if one of them were used as a query or a formula. */
export function mentionedNames(value: SyntaxNode): string[] {
  if (!/[@~]/.test(value.text)) return [];
  const texts = [...descendants(value)].flatMap((node) => (node.type === 'string' && stringContent(node)) || []);
  return texts.flatMap((text) => (isFormula(text) && text.length < 1000 ? wordsIn(text) : atNames(text)));
}

const EVALUATORS = wordSet('eval evaluate query sql sqldf execute timeit repeat run lambdify dmatrix dmatrices');

/** The names that a library may look up among the globals, given this call's strings. */
export function namesInStrings({ name, receiver, positional, keywords }: Call): string[] {
  return [...positional, ...keywords.values()].flatMap((argument) => {
    const text = stringContent(argument) ?? '';
    if (!isFormula(text) && !EVALUATORS.has(name)) return [];
    // In a frame's query a bare name is a column.
    const onFrame = receiver && /^(query|eval)$/.test(name) && !/^(pd|pandas|duckdb)$/.test(receiver.text);
    return onFrame ? atNames(text) : wordsIn(text);
  });
}
