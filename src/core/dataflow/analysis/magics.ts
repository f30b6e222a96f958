import type { Trait } from '../traits.ts';
import { effectOfCommand } from './effects.ts';
import { wordsIn } from './syntax.ts';
import { wordSet } from './use.ts';

export interface Translation {
  /** Python that reads and binds what the cell does. It is parsed, never run. */
  readonly python: string;
  readonly traits: readonly Trait[];
}

const MAGIC_TRAITS = new Map<string, readonly Trait[]>(
  (
    [
      ['run pylab store reset reset_selective xdel', 'everything', 'anything'],
      ['who whos who_ls', 'everything'],
      ['pip conda mamba micromamba uv', 'effect:install packages'],
      ['sx system bash sh script perl ruby cmd', 'effect:run a shell command'],
      ['writefile file save mkdir cp mv', 'effect:write files'],
      ['rm rmdir', 'effect:delete files'],
      ['matplotlib load_ext reload_ext config autoreload aimport', 'setup'],
      ['precision', 'sets:precision', 'sets:numpy.printing'],
      ['env set_env', 'sets:environment'],
      ['cd pushd popd', 'sets:directory'],
      ['pwd ls', 'needs:directory'],
    ] as const
  ).flatMap(([names, ...traits]) => names.split(' ').map((name) => [name, traits] as const)),
);
/** These take a statement. */
const WRAPPERS = wordSet('time timeit prun memit debug');
/** The body of these is text that the kernel's names have no part in. */
const TEXT_BODIES = wordSet(
  'bash sh script perl ruby cmd writefile file html javascript js latex markdown svg python3',
);
const AUTOMAGIC =
  /^(pip|conda|cd|ls|pwd|who|whos|cat|mkdir|rm|cp|mv|env|run|matplotlib)(?: +(?![=(,.[]|[-+*/]=? )\S.*)$/;
const OPTIONS = /^(?:\s*(?:-[nrpslTD]\s*\S+|-[a-z]+\b))*\s*/;

function passing(names: readonly string[]): string {
  // Quoted, because some of the words may be keywords.
  return `eval("${names.join(' ')}")`;
}

/** IPython fills in `$name` and `{expression}`. */
function expanded(text: string): string[] {
  return (text.match(/\$\w+|\{[^{}]*\}/g) ?? []).flatMap(wordsIn);
}

function translateEscape(text: string, traits: Trait[]): string {
  if (text.startsWith('!')) {
    traits.push(`effect:${effectOfCommand(text)}`, 'needs:environment', 'needs:directory');
    return passing(expanded(text));
  }
  const [, name = '', rest = ''] = /^%+(\S*)\s*(.*)$/s.exec(text) ?? [];
  if (name === 'store' && !rest.startsWith('-r')) return passing(wordsIn(rest));
  const known = MAGIC_TRAITS.get(name);
  traits.push(...(known ?? []));
  if (!WRAPPERS.has(name)) return passing(known || TEXT_BODIES.has(name) ? expanded(rest) : wordsIn(rest));
  const statement = rest.replace(OPTIONS, '') || 'None';
  // What `%timeit` binds stays inside it.
  return text.startsWith('%timeit') ? statement.replace(/^[\w\s,]+=(?!=)\s*/, '') : statement;
}

/** One logical line of Python: it goes on past a line's end inside brackets and strings, and after a backslash. */
function endOfStatement(source: string, start: number): number {
  const tokens = /#.*|\\\n|("""|''')(?:\\.|\\\n|[^\\])*?\1|(["'])(?:\\.|\\\n|[^\\\n])*?\2|[()[\]{}\n]/g;
  tokens.lastIndex = start;
  let depth = 0;
  for (let token = tokens.exec(source); token; token = tokens.exec(source)) {
    const [text] = token;
    if (text === '\n' && depth <= 0) return token.index;
    if (text.length === 1) depth += '([{'.includes(text) ? 1 : ')]}'.includes(text) ? -1 : 0;
  }
  return source.length;
}

function translateLines(source: string, traits: Trait[]): string {
  if (!/[%!?]/.test(source)) return source;
  const escaped = /([ \t]*)((?:[\p{ID_Continue}.,()[\]* \t]+=[ \t]*)?)((?:!|%(?=[a-zA-Z%]))(?:\\\n|.)*)/uy;
  const help = /([ \t]*)(?:\?{1,2}([\w.*%]*)|([\w.*%]+)\?{1,2})[ \t]*$/my;
  const lines: string[] = [];
  for (let start = 0; start < source.length; ) {
    escaped.lastIndex = help.lastIndex = start;
    const magic = escaped.exec(source);
    const question = magic ? null : help.exec(source);
    const end = magic ? escaped.lastIndex : question ? help.lastIndex : endOfStatement(source, start);
    if (magic) lines.push(`${magic[1]}${magic[2]}${translateEscape(magic[3] ?? '', traits)}`);
    else if (question) lines.push(`${question[1]}${passing(wordsIn(question[2] ?? question[3] ?? '').slice(0, 1))}`);
    else lines.push(source.slice(start, end));
    start = end + 1;
  }
  return lines.join('\n');
}

function translateCell(source: string, traits: Trait[]): string {
  const [, line, name = '', rest = '', body = ''] = /^\s*(%%(\S+)[ \t]*(.*))\n?([\s\S]*)$/.exec(source) ?? [];
  if (line === undefined) return translateLines(source.trim().match(AUTOMAGIC) ? `%${source.trim()}` : source, traits);
  if (name === 'capture') {
    const target = /(?:^|\s)(\w+)\s*$/.exec(rest)?.[1];
    traits.push('formats');
    return `${translateCell(body, traits)}\n${target ? `${target} = ${passing([])}` : ''}`;
  }
  const first = translateEscape(line, traits);
  if (name === 'timeit') return `if ${passing([])}:\n${`${first}\n${translateCell(body, traits)}`.replace(/^/gm, ' ')}`;
  if (WRAPPERS.has(name)) return `${first}\n${translateCell(body, traits)}`;
  if (!TEXT_BODIES.has(name)) return `${first}\n${passing(wordsIn(body))}`;
  const targets = [...rest.matchAll(/--(?:out|err)[ =](\w+)/g)].map(([, target]) => `${target} = `);
  return `${targets.join('')}${first}`;
}

/** Turns IPython's magics, shell lines and `?` into plain Python. */
export function translate(source: string): Translation {
  const traits: Trait[] = [];
  const unprompted = source.startsWith('>>> ') ? source.replace(/^(>>>|\.\.\.) ?/gm, '') : source;
  return { python: translateCell(unprompted.replace(/\r\n?/g, '\n'), traits), traits };
}
