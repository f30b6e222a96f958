import { traitsBySigns } from '../libraries.ts';
import { detail, type Trait } from '../traits.ts';
import { effectOfCommand, effectOfMagic } from './effects.ts';
import { cellMagicOf, linesOf, statementAfter, tidied, withAutomagic } from './escapes.ts';
import { wordsIn } from './syntax.ts';
import { wordSet } from './use.ts';

interface Translation {
  /** Python that reads and binds what the cell does. It is parsed, never run. */
  readonly python: string;
  readonly traits: readonly Trait[];
}

/** These take a statement. */
export const WRAPPERS = wordSet('time timeit prun memit debug');
/** The body of these is text that the kernel's names have no part in. */
const TEXT_BODIES = wordSet(
  'bash sh script perl ruby cmd writefile file html javascript js latex markdown svg python3',
);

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
    traits.push(detail('effect', effectOfCommand(text)), ...traitsBySigns('magics', '!'));
    return passing(expanded(text));
  }
  const [, name = '', rest = ''] = /^%+(\S*)\s*(.*)$/s.exec(text) ?? [];
  if (name === 'store' && !rest.startsWith('-r')) return passing(wordsIn(rest));
  const effect = effectOfMagic(name);
  const known = [...traitsBySigns('magics', name), ...(effect ? [detail('effect', effect)] : [])];
  traits.push(...known);
  if (!WRAPPERS.has(name)) return passing(known.length > 0 || TEXT_BODIES.has(name) ? expanded(rest) : wordsIn(rest));
  const statement = statementAfter(rest) || 'None';
  // What `%timeit` binds stays inside it.
  return text.startsWith('%timeit') ? statement.replace(/^[\w\s,]+=(?!=)\s*/, '') : statement;
}

function translateLines(source: string, traits: Trait[]): string {
  if (!/[%!?]/.test(source)) return source;
  const translated = linesOf(source).map((line) => {
    if (line.kind === 'python') return line.text;
    if (line.kind === 'help') return line.indent + passing(wordsIn(line.subject).slice(0, 1));
    return line.indent + line.target + translateEscape(line.command, traits);
  });
  return translated.join('\n');
}

function translateCell(source: string, traits: Trait[]): string {
  const magic = cellMagicOf(source);
  if (!magic) return translateLines(withAutomagic(source), traits);
  const { line, name, rest, body } = magic;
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
  return { python: translateCell(tidied(source), traits), traits };
}

/** The texts that a cell gives to a shell or to a magic, with `*` for each part that IPython fills in. */
export function commandsIn(source: string): string[] {
  const magic = cellMagicOf(source);
  const lines = linesOf(withAutomagic(tidied(source))).flatMap((line) => (line.kind === 'magic' ? line.command : []));
  return (magic ? [magic.rest, magic.body] : lines).map((text) =>
    text.replace(/^!+/, '').replace(/\$\w+|\{[^{}]*\}/g, '*'),
  );
}
