/** A named node of tree-sitter's Python grammar, as plain data. Comments are left out. */
export interface SyntaxNode {
  readonly type: string;
  /** The role that it has in its parent, such as `left` or `body`. */
  readonly field: string | null;
  readonly text: string;
  readonly children: readonly SyntaxNode[];
}

export type Parse = (python: string) => { readonly root: SyntaxNode; readonly hasError: boolean };

export function child(node: SyntaxNode, field: string): SyntaxNode | undefined {
  return node.children.find((each) => each.field === field);
}

export function* descendants(node: SyntaxNode): Generator<SyntaxNode> {
  const pending = [node];
  for (let next = pending.pop(); next; next = pending.pop()) {
    yield next;
    for (const each of next.children.toReversed()) pending.push(each);
  }
}

export function isImport({ type }: SyntaxNode): boolean {
  return type.includes('import_');
}

/** Python takes `µ` and `μ` for one name. */
export function nameOf(identifier: SyntaxNode): string {
  return identifier.text.normalize('NFKC');
}

export function wordsIn(text: string): string[] {
  return text.normalize('NFKC').match(/[\p{ID_Start}_]\p{ID_Continue}*/gu) ?? [];
}

/** `a.b.c`, where the node is nothing but names and dots. */
export function dottedPath(node: SyntaxNode | undefined): string | undefined {
  if (node?.type === 'identifier') return nameOf(node);
  if (node?.type !== 'attribute') return undefined;
  const start = dottedPath(child(node, 'object'));
  return start && `${start}.${child(node, 'attribute')?.text}`;
}

/** The text of a string literal, less what an f-string fills in. */
export function stringContent(node: SyntaxNode | undefined): string | undefined {
  if (node?.type === 'concatenated_string') return node.children.map(stringContent).join('');
  if (node?.type !== 'string') return undefined;
  return node.children.flatMap((part) => (part.type === 'string_content' ? part.text : [])).join(' ');
}

const SCALARS = new Set(['integer', 'float', 'true', 'false', 'none', 'ellipsis']);
const COMBINATIONS = new Set([
  ...['tuple', 'expression_list', 'parenthesized_expression', 'concatenated_string'],
  ...['unary_operator', 'binary_operator'],
]);

/** Whether it gives the same value each time, and one that can't be changed. */
export function isConstant(node: SyntaxNode): boolean {
  if (node.type === 'string') return node.children.every((part) => part.type !== 'interpolation');
  return SCALARS.has(node.type) || (COMBINATIONS.has(node.type) && node.children.every(isConstant));
}

export interface Call {
  /** The last name before the brackets. */
  readonly name: string;
  /** What a method is called on. */
  readonly receiver: SyntaxNode | undefined;
  readonly callee: SyntaxNode;
  readonly positional: readonly SyntaxNode[];
  readonly keywords: ReadonlyMap<string, SyntaxNode>;
}

export function readCall(node: SyntaxNode): Call {
  const callee = child(node, 'function') ?? node;
  const list = child(node, 'arguments');
  const positional: SyntaxNode[] = [];
  const keywords = new Map<string, SyntaxNode>();
  for (const argument of list?.type === 'argument_list' ? list.children : list ? [list] : []) {
    const value = argument.type === 'keyword_argument' && child(argument, 'value');
    if (value) keywords.set(child(argument, 'name')?.text ?? '', value);
    else positional.push(argument);
  }
  const isMethod = callee.type === 'attribute';
  const name = isMethod ? (child(callee, 'attribute')?.text ?? '') : callee.type === 'identifier' ? callee.text : '';
  return { name, receiver: isMethod ? child(callee, 'object') : undefined, callee, positional, keywords };
}
