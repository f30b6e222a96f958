import type { Trait } from '../../dataflow/traits.ts';
import { effectOfCall, effectOfPath, mayOpenAddress } from './effects.ts';
import { traitsOfDatabaseCall } from './sql.ts';
import { type Call, descendants, dottedPath, readCall, type SyntaxNode, stringContent, wordsIn } from './syntax.ts';
import { wordSet } from './use.ts';

/** Tried on each name and attribute in the code. */
const WORD_SIGNS: readonly (readonly [RegExp, ...Trait[]])[] = [
  [/^(str|repr|format|ascii|array2string|array_str|array_repr|to_(string|html|latex|markdown)|pformat)$/, 'formats'],
  [/^(rand\w*|shuffle|permutation|choices?|sample|rvs|bootstrap|\w*_split|fit\w*|make_\w+|gauss|uniform)$/, 'draws'],
  [/^(stripplot|catplot)$/, 'draws'],
  [/^(get_?state|get_rng_state)$/, 'needs:random', 'needs:numpy.random', 'needs:torch.random'],
  [/^set_printoptions$/, 'sets:numpy.printing'],
  [/^(get_)?printoptions$/, 'needs:numpy.printing'],
  [/^seterr$/, 'sets:numpy.errors'],
  [/^(set_option|reset_option|set_eng_float_format)$/, 'sets:pandas.display', 'sets:pandas.options'],
  [/^(get_option|options)$/, 'needs:pandas.display'],
  [
    /^(rc|rcdefaults|rc_file|set_(theme|style|context|palette|color_codes|cmap)|reset_(orig|defaults))$/,
    'sets:matplotlib',
  ],
  [/^(rcParams|plot|hist|boxplot)$/, 'needs:matplotlib'],
  [/^set_matplotlib_formats$/, 'setup', 'sets:figure-formats'],
  [/^(figure|subplots|subplot_mosaic)$/, 'opens-figure'],
  [/^set_config$/, 'sets:sklearn'],
  [/^(basicConfig|dictConfig|setLevel|(add|remove)Handler)$/, 'sets:logging'],
  [/^setcontext$/, 'sets:decimal'],
  [/^(putenv|load_dotenv)$/, 'sets:environment'],
  [/^(environ|getenv|expandvars)$/, 'needs:environment'],
  [/^chdir$/, 'sets:directory'],
  [/^(getcwd|cwd|abspath|resolve|listdir|glob|open|read_\w+|loadtxt)$/, 'needs:directory'],
  [/^(filterwarnings|simplefilter|basicConfig|addsitedir|setrecursionlimit)$/, 'setup'],
  [/^(user_ns|__main__)$/, 'everything', 'anything'],
  [/^get_type_hints$/, 'everything'],
  [/^(__subclasses__|read_pickle)$/, 'finds-classes'],
];

/** Tried on the text of what is called or assigned to. */
const PATH_SIGNS: readonly (readonly [RegExp, ...Trait[]])[] = [
  [/\brcParams(\[|\.update)|\bstyle\.use$|^(sns|seaborn)\.set$/, 'sets:matplotlib'],
  [/\boptions\.(display|styler)\./, 'sets:pandas.display'],
  [/\boptions\.(mode|future|compute|plotting|io)\./, 'sets:pandas.options'],
  [/\bgetcontext\(\)\./, 'sets:decimal'],
  [/\benviron(\[|\.(update|pop|setdefault))/, 'sets:environment'],
  [/^(pickle|joblib|dill|cloudpickle|torch)\.loads?$/, 'finds-classes'],
  [/^sys\.path\b|^(matplotlib|mpl)\.use$|^tqdm\.pandas$/, 'setup'],
];

function signsIn(signs: typeof WORD_SIGNS, text: string): Trait[] {
  return signs.flatMap(([pattern, ...traits]) => (pattern.test(text) ? traits : []));
}

const knownWords = new Map<string, readonly Trait[]>();

export function traitsOfWord(word: string): readonly Trait[] {
  if (knownWords.size > 50_000) knownWords.clear();
  const traits = knownWords.get(word) ?? signsIn(WORD_SIGNS, word);
  knownWords.set(word, traits);
  return traits;
}

export function traitsOfTarget(text: string): Trait[] {
  return signsIn(PATH_SIGNS, text);
}

export function isSeeding(name: string): boolean {
  return /seed|^set_?state$|^set_rng_state$/.test(name);
}

/** What a cell does by using a name that was imported from this dotted path, whatever the name is. */
export function traitsOfImport(imported: string): Trait[] {
  const traits: Trait[] = [`library:${imported.split('.')[0]}`];
  const effect = effectOfPath(imported);
  if (effect) traits.push(`effect:${effect}`);
  if (/\brandom\b|^(sklearn|scipy|torch|networkx)\b/.test(imported)) traits.push('draws');
  if (/\brandom\./.test(imported) && isSeeding(imported.split('.').at(-1) ?? '')) traits.push('seeds');
  return traits;
}

export function traitsOfCall(call: Call, buffers: ReadonlySet<string>): Trait[] {
  const { name, receiver, positional, keywords, callee } = call;
  const traits = signsIn(PATH_SIGNS, dottedPath(callee) ?? '');
  const effect = effectOfCall(call, buffers);
  if (effect) traits.push(`effect:${effect}`);
  traits.push(...traitsOfDatabaseCall(call));
  if (/^(register|add_type$)/.test(name) && dottedPath(callee)) traits.push(`registers:${dottedPath(callee)}`);
  const action = /^(filterwarnings|simplefilter)$/.test(name) && stringContent(positional[0] ?? keywords.get('action'));
  if (action === 'error') traits.push('sets:warnings');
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
