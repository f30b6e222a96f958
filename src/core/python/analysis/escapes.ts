// Finds the lines of a cell that are IPython's and not Python's.

export type Line =
  | { readonly kind: 'python'; readonly text: string }
  /** `command` starts with `%` or `!`, and `target` is any `name = ` before it. */
  | { readonly kind: 'magic'; readonly indent: string; readonly target: string; readonly command: string }
  | { readonly kind: 'help'; readonly indent: string; readonly subject: string; readonly text: string };

const AUTOMAGIC =
  /^(pip|conda|cd|ls|pwd|who|whos|cat|mkdir|rm|cp|mv|env|run|matplotlib)(?: +(?![=(,.[]|[-+*/]=? )\S.*)$/;
const OPTIONS = /^(?:\s*(?:-[nrpslTD]\s*\S+|-[a-z]+\b))*\s*/;

/** With no pasted prompts, and with `\n` for each end of a line. */
export function tidied(source: string): string {
  const unprompted = source.startsWith('>>> ') ? source.replace(/^(>>>|\.\.\.) ?/gm, '') : source;
  return unprompted.replace(/\r\n?/g, '\n');
}

/** A cell such as `pip install x` is a magic without its `%`. */
export function withAutomagic(source: string): string {
  return AUTOMAGIC.test(source.trim()) ? `%${source.trim()}` : source;
}

export function cellMagicOf(source: string): { line: string; name: string; rest: string; body: string } | undefined {
  const [, line, name = '', rest = '', body = ''] = /^\s*(%%(\S+)[ \t]*(.*))\n?([\s\S]*)$/.exec(source) ?? [];
  return line === undefined ? undefined : { line, name, rest, body };
}

/** What follows the options of a magic such as `%time`. */
export function statementAfter(options: string): string {
  return options.replace(OPTIONS, '');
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

export function linesOf(source: string): Line[] {
  const escaped = /([ \t]*)((?:[\p{ID_Continue}.,()[\]* \t]+=[ \t]*)?)((?:!|%(?=[a-zA-Z%]))(?:\\\n|.)*)/uy;
  const help = /([ \t]*)(?:\?{1,2}([\w.*%]*)|([\w.*%]+)\?{1,2})[ \t]*$/my;
  const lines: Line[] = [];
  for (let start = 0; start < source.length; ) {
    escaped.lastIndex = help.lastIndex = start;
    const magic = escaped.exec(source);
    const question = magic ? null : help.exec(source);
    const end = magic ? escaped.lastIndex : question ? help.lastIndex : endOfStatement(source, start);
    const text = source.slice(start, end);
    const [, indent = '', first, second] = magic ?? question ?? [];
    if (magic) lines.push({ kind: 'magic', indent, target: first ?? '', command: second ?? '' });
    else if (question) lines.push({ kind: 'help', indent, subject: first ?? second ?? '', text });
    else lines.push({ kind: 'python', text });
    start = end + 1;
  }
  return lines;
}
