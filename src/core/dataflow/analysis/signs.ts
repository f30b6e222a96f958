import type { Effect, Trait } from '../traits.ts';
import { type Call, dottedPath, readCall, type SyntaxNode, stringContent, wordsIn } from './syntax.ts';
import { wordSet } from './use.ts';

/** Tried on each name and attribute in the code. */
const WORD_SIGNS: readonly (readonly [RegExp, ...Trait[]])[] = [
  [/^(str|repr|format|ascii|array2string|array_str|array_repr|to_(string|html|latex|markdown)|pformat)$/, 'formats'],
  [/^(rand\w*|shuffle|permutation|choices?|sample|rvs|bootstrap|\w*_split|fit\w*|make_\w+|gauss|uniform)$/, 'draws'],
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
  [/^set_config$/, 'sets:sklearn'],
  [/^setcontext$/, 'sets:decimal'],
  [/^(putenv|load_dotenv)$/, 'sets:environment'],
  [/^(environ|getenv|expandvars)$/, 'needs:environment'],
  [/^chdir$/, 'sets:directory'],
  [/^(getcwd|cwd|abspath|resolve|listdir|glob|open|read_\w+|loadtxt)$/, 'needs:directory'],
  [/^(filterwarnings|simplefilter|basicConfig|addsitedir|setrecursionlimit)$/, 'setup'],
  [/^user_ns$/, 'everything', 'anything'],
];

/** Tried on the text of what is called or assigned to. */
const PATH_SIGNS: readonly (readonly [RegExp, ...Trait[]])[] = [
  [/\brcParams(\[|\.update)|\bstyle\.use$|^(sns|seaborn)\.set$/, 'sets:matplotlib'],
  [/\boptions\.(display|styler)\./, 'sets:pandas.display'],
  [/\boptions\.(mode|future|compute|plotting|io)\./, 'sets:pandas.options'],
  [/\bgetcontext\(\)\./, 'sets:decimal'],
  [/\benviron(\[|\.(update|pop|setdefault))/, 'sets:environment'],
  [/^sys\.path\b|^(matplotlib|mpl)\.use$/, 'setup'],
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

const FILE_WRITERS = wordSet(`
  savefig savetxt savez savez_compressed savemat save_model save_weights save_pretrained imsave imwrite tofile
  write_text write_bytes write_csv write_parquet write_image write_html write_table mkdir makedirs touch copyfile copytree
  extractall ExcelWriter to_parquet to_pickle to_excel to_feather to_hdf to_sql to_stata to_netcdf to_zarr to_file`);
/** Without a place to write to, these give back text. */
const EXPORTERS = wordSet('to_csv to_json to_html to_latex to_markdown to_xml save dump');
const FILE_DELETERS = wordSet('rmtree unlink rmdir removedirs');
const DOWNLOADERS = /^(urlopen|urlretrieve|load_dataset|from_pretrained|read_gbq|(\w+_)?download|fetch_\w+)$/;
const NETWORK_CALLS = /^(requests|httpx|aiohttp|socket|ftplib|smtplib|boto3|openai|anthropic|http\.client)\./;
const SHELL_CALLS = /^(subprocess\.|os\.(system|popen|exec|spawn))|^(Popen|check_output|check_call)$/;

export function effectOfCommand(command: string): Effect {
  const installs = /\b(pip3?|conda|mamba|micromamba|apt(-get)?|uv|npm)\b.*\b(install|add)\b/.test(command);
  return installs ? 'install packages' : 'run a shell command';
}

function effectOf({ name, callee, positional, keywords }: Call, inMemory: boolean): Effect | undefined {
  const path = dottedPath(callee) ?? name;
  const texts = [...positional, ...keywords.values()].map((argument) => stringContent(argument) ?? '');
  if (SHELL_CALLS.test(path)) return effectOfCommand(positional[0]?.text ?? '');
  if (FILE_DELETERS.has(name) || path === 'os.remove') return 'delete files';
  const opensAddress =
    /^(read|load|open|get|post)/.test(name) && texts.some((text) => /^(https?|ftp|s3|gs):\/\//.test(text));
  if (opensAddress || DOWNLOADERS.test(name) || NETWORK_CALLS.test(path)) return 'use the network';
  if (name === 'open' || name === 'File' || name === 'ZipFile') {
    const modes = path === 'open' ? texts.slice(1) : texts;
    return modes.some((mode) => /^[rbt]*[wax+][bt+]*$/.test(mode)) ? 'write files' : undefined;
  }
  const hasPlace = positional.length > 0 || [...keywords.keys()].some((key) => /^(path|buf|f)/.test(key));
  const writes = FILE_WRITERS.has(name) || (EXPORTERS.has(name) && hasPlace && path !== 'ast.dump');
  if ((writes && !inMemory) || /^(shutil\.(copy|move)|os\.(rename|replace))/.test(path)) return 'write files';
  return undefined;
}

export function isSeeding(name: string): boolean {
  return /seed|^set_?state$|^set_rng_state$/.test(name);
}

/** `inMemory` says that the cell has a buffer, which is then likely what it writes to. */
export function traitsOfCall(call: Call, inMemory: boolean): Trait[] {
  const { name, receiver, positional, keywords, callee } = call;
  const traits = signsIn(PATH_SIGNS, dottedPath(callee) ?? '');
  const effect = effectOf(call, inMemory);
  if (effect) traits.push(`effect:${effect}`);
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
  figure subplots subplot add_subplot gca`);

export function makesVolatile(value: SyntaxNode): boolean {
  return value.type === 'generator_expression' || (value.type === 'call' && VOLATILE_MAKERS.has(readCall(value).name));
}

const EVALUATORS = wordSet('eval evaluate query sql sqldf execute timeit repeat run lambdify');

/** The names that a library may look up among the globals, given this call's strings. */
export function namesInStrings({ name, receiver, positional, keywords }: Call): string[] {
  return [...positional, ...keywords.values()].flatMap((argument) => {
    const text = stringContent(argument) ?? '';
    const isFormula = /^[^~/\\]*~[^/\\]/.test(text) || /^dmatri/.test(name);
    if (!isFormula && !EVALUATORS.has(name)) return [];
    // In a frame's query a bare name is a column.
    const onFrame = receiver && /^(query|eval)$/.test(name) && !/^(pd|pandas|duckdb)$/.test(receiver.text);
    return wordsIn(onFrame ? (text.match(/@\s*[\p{ID_Continue}]+/gu) ?? []).join(' ') : text);
  });
}
