import type { CellScope } from './scope.ts';
import { child, descendants, dottedPath, readCall, type SyntaxNode, wordsIn } from './syntax.ts';
import { receiverUse, Use } from './use.ts';

const NAME_LIMIT = 40;

function fits(text: string): boolean {
  return text.length <= NAME_LIMIT && !text.includes('\n');
}

export function leadingComment(source: string): string | undefined {
  const text = /^\s*#+[ \t]*(?:%%)?[-=*# \t]*(.*?)[-=*# \t]*$/m.exec(
    source.trimStart().slice(0, 400).split('\n', 1)[0] ?? '',
  )?.[1];
  return text && text.length > NAME_LIMIT ? `${text.slice(0, NAME_LIMIT - 1).trimEnd()}…` : text || undefined;
}

/** Its first function or class, else the last value that it makes, which is mostly what the others were for. */
function findDefined({ binds, deletes }: CellScope, statements: readonly SyntaxNode[]): string | undefined {
  const kept = [...binds].filter(([name]) => !deletes.has(name));
  const assigned = statements.flatMap(({ children: [first] }) => {
    const target = first?.type === 'assignment' ? first.children[0] : undefined;
    const name = target?.type.includes('pattern') ? target.children[0] : target;
    return name && binds.has(name.text) && !deletes.has(name.text) ? name.text : [];
  });
  return kept.find(([, bind]) => bind.code)?.[0] ?? assigned.at(-1) ?? kept.findLast(([, bind]) => !bind.imported)?.[0];
}

function changedBy(node: SyntaxNode): string | undefined {
  if (node.type === 'assignment' || node.type === 'augmented_assignment') return child(node, 'left')?.text;
  if (node.type === 'delete_statement') return node.children[0]?.text;
  const call = node.type === 'call' ? readCall(node) : undefined;
  return call?.receiver && receiverUse(call, Use.looks) >= Use.drives ? dottedPath(call.callee) : undefined;
}

/** What it changes last, as in `df["units"]`, or the method that does so, as in `model.fit`. */
function findChanged(statements: readonly SyntaxNode[]): string | undefined {
  const text = statements.flatMap((each) => [...descendants(each)].flatMap((node) => changedBy(node) ?? [])).at(-1);
  return text && !fits(text) ? wordsIn(text)[0] : text;
}

/** A name or a literal by itself says too little. */
function shownBy(node: SyntaxNode): string[] {
  const call = node.type === 'call' ? readCall(node) : undefined;
  if (call && /^(print|display)$/.test(call.name)) return call.positional.flatMap(shownBy);
  if (!/^(call|attribute|subscript)$/.test(node.type) || !/^\p{ID_Start}/u.test(node.text)) return [];
  if (fits(node.text)) return [node.text];
  const start = /^[\p{ID_Continue}.]{1,40}/u.exec(node.text)?.[0] ?? '';
  // What a chain does is in its last call.
  const chain = `${start}${node.text[start.length] === '[' ? '[…]' : '(…)'}.${call?.name}`;
  return [call?.receiver && call.callee.text !== start && fits(chain) ? chain : start];
}

/** The first thing that it works out, as in `df.head()`. */
function findShown(statements: readonly SyntaxNode[]): string | undefined {
  return statements.flatMap(({ type, children }) =>
    type === 'expression_statement' ? children.flatMap(shownBy) : [],
  )[0];
}

/** What a cell's source suggests calling it. */
export function nameCell(source: string, cell: CellScope, statements: readonly SyntaxNode[]): string | undefined {
  return (
    findDefined(cell, statements) ??
    leadingComment(source) ??
    findChanged(statements) ??
    cell.binds.keys().next().value ??
    findShown(statements)
  );
}
