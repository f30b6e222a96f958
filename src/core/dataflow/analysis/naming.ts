import type { CellScope } from './scope.ts';
import { child, descendants, dottedPath, readCall, type SyntaxNode, wordsIn } from './syntax.ts';
import { receiverUse, Use } from './use.ts';

const NAME_LIMIT = 40;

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
  return text && (text.length > NAME_LIMIT || text.includes('\n')) ? wordsIn(text)[0] : text;
}

/** What a cell's source suggests calling it. */
export function nameCell(source: string, cell: CellScope, statements: readonly SyntaxNode[]): string | undefined {
  return (
    findDefined(cell, statements) ?? leadingComment(source) ?? findChanged(statements) ?? cell.binds.keys().next().value
  );
}
