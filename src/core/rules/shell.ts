/** As much of a tree-sitter node as the rules read. */
interface ShellNode {
  readonly type: string;
  readonly text: string;
  readonly startIndex: number;
  readonly endIndex: number;
  readonly hasError: boolean;
  readonly children: readonly ShellNode[];
}

/** A tree-sitter parser that has the bash grammar. */
export interface ShellParser {
  parse(source: string): { readonly rootNode: ShellNode; delete(): void } | null;
}

export interface Word {
  readonly text: string;
  /** The shell may turn it into other words, as with `*.py` and `~`. `text` then keeps its quotes. */
  readonly expands: boolean;
}

export type SimpleCommand = readonly Word[];

const SEQUENCES = new Set(['program', 'list', 'pipeline', 'redirected_statement']);
const JOINERS = new Set(['&&', '||', ';', '|', '|&']);
const HARMLESS_REDIRECT = /^(?:[12]?>&[12]|[12&]?> *\/dev\/null)$/;
const LITERAL = /^[\p{L}\p{N}_@%+=:,./-]+$/u;
const PATTERN = /^[\p{L}\p{N}_@%+=:,./*?~[\]-]+$/u;

/**
 * The commands in a line that is nothing but words, joined by `&&`, `||`, `;`, `|` or new lines.
 * Null for anything more: a variable, a substitution, an assignment, a redirect to a file, a syntax error.
 */
export function simpleCommands(line: string, parser: ShellParser): readonly SimpleCommand[] | null {
  // The grammar takes some of these for spaces where bash doesn't.
  if (/[^\P{C}\t\n]|[^\S \t\n]/u.test(line)) return null;
  const tree = parser.parse(line);
  if (!tree) return null;
  try {
    const { rootNode } = tree;
    const isWhole =
      !rootNode.hasError && `${line.slice(0, rootNode.startIndex)}${line.slice(rootNode.endIndex)}`.trim() === '';
    return isWhole ? commandsIn(rootNode, line) : null;
  } finally {
    tree.delete();
  }
}

function commandsIn(node: ShellNode, line: string): SimpleCommand[] | null {
  if (JOINERS.has(node.type)) return [];
  if (node.type === 'file_redirect') return HARMLESS_REDIRECT.test(node.text) ? [] : null;
  if (node.type === 'command') {
    const words = isSpacedBy(/^[ \t]+$/, node, line) ? allOrNull(node.children.map(wordOf)) : null;
    return words && [words];
  }
  if (!SEQUENCES.has(node.type) || !isSpacedBy(/^\s*$/, node, line)) return null;
  return allOrNull(node.children.map((child) => commandsIn(child, line)))?.flat() ?? null;
}

/** The grammar skips a backslash and the line ends around it, where bash joins two words or starts a new command. */
function isSpacedBy(space: RegExp, { children }: ShellNode, line: string): boolean {
  return children.slice(1).every((child, index) => space.test(line.slice(children[index]?.endIndex, child.startIndex)));
}

function wordOf({ type, text, children }: ShellNode): Word | null {
  switch (type) {
    case 'word':
    case 'number':
      return PATTERN.test(text) ? { text, expands: !LITERAL.test(text) } : null;
    case 'raw_string':
      return { text: text.slice(1, -1), expands: false };
    case 'string':
      return /[$`\\]/.test(text) ? null : { text: text.slice(1, -1), expands: false };
    case 'command_name':
    case 'concatenation': {
      const parts = allOrNull(children.map(wordOf));
      if (!parts) return null;
      const expands = parts.some((part) => part.expands);
      return { text: expands ? text : parts.map((part) => part.text).join(''), expands };
    }
    default:
      return null;
  }
}

function allOrNull<T>(items: (T | null)[]): T[] | null {
  return items.every((item) => item !== null) ? items : null;
}
