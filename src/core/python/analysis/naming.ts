import type { CellScope } from './scope.ts';
import {
  child,
  descendants,
  dottedPath,
  isImport,
  readCall,
  type SyntaxNode,
  stringContent,
  wordsIn,
} from './syntax.ts';
import { receiverUse, Use } from './use.ts';

const NAME_LIMIT = 40;
/** From so many imports on, a few settings among them don't make a cell any less the one with the imports. */
const MANY_IMPORTS = 3;

function fits(text: string): boolean {
  return text.length <= NAME_LIMIT && !text.includes('\n');
}

function shortened(text: string | undefined): string | undefined {
  return text && text.length > NAME_LIMIT ? `${text.slice(0, NAME_LIMIT - 1).trimEnd()}…` : text || undefined;
}

export function leadingComment(source: string): string | undefined {
  const line = source.trimStart().slice(0, 400).split('\n', 1)[0] ?? '';
  return shortened(/^\s*#+[ \t]*(?:%%)?[-=*# \t]*(.*?)[-=*# \t]*$/m.exec(line)?.[1]);
}

/** The name that an assignment binds, or the first of several. */
function targetOf(assignment: SyntaxNode): string | undefined {
  const [target] = assignment.children;
  return (target?.type.includes('pattern') ? target.children[0] : target)?.text;
}

/** Those that a loop makes are mostly its own business. */
function assignmentsIn(nodes: readonly SyntaxNode[], depth = 0): SyntaxNode[] {
  return nodes.flatMap((node) => {
    if (node.type === 'assignment') return node;
    const isPassed = /^(block|(expression|if|with|try)_statement|el(if|se)_clause)$/.test(node.type);
    return isPassed && depth < 4 ? assignmentsIn(node.children, depth + 1) : [];
  });
}

/**
 * Its first function or class, else the last value that it makes, which is mostly what the others were for. Second
 * comes what tells it from another cell that makes the same.
 */
function findDefined({ binds, deletes }: CellScope, statements: readonly SyntaxNode[]): (string | undefined)[] {
  const isKept = (name = ''): boolean => binds.has(name) && !deletes.has(name);
  const [code] = [...binds].find(([name, bind]) => bind.code && isKept(name)) ?? [];
  if (code) return [code];
  const assignment = assignmentsIn(statements).findLast((each) => isKept(targetOf(each)));
  const name = assignment && targetOf(assignment);
  if (!name) return [];
  // Every figure starts alike, and what is drawn on it tells more.
  const isFigure = /\.(subplots|figure)\(/.test(assignment.text.slice(0, 200));
  return [name, isFigure ? findShown(statements) : describeAssignment(name, assignment)];
}

/** As in `df = df.merge(…)`. */
function describeAssignment(name: string, assignment: SyntaxNode): string | undefined {
  let value = child(assignment, 'right');
  while (value?.type === 'parenthesized_expression') [value] = value.children;
  if (!value) return undefined;
  const shapes = [value.text, ...(value.type === 'call' || value.type === 'subscript' ? [outline(value)] : [])];
  return shapes.map((shape) => `${name} = ${shape}`).find(fits);
}

/** How a chain of calls and subscripts starts. */
function outline({ text }: SyntaxNode): string {
  const squeezed = text.slice(0, 200).replace(/\s+/g, '');
  const start = /^[\p{ID_Continue}.]*/u.exec(squeezed)?.[0] ?? '';
  return `${start}${squeezed[start.length] === '[' ? '[…]' : '(…)'}`;
}

function changedBy(node: SyntaxNode): string | undefined {
  if (node.type === 'assignment' || node.type === 'augmented_assignment') {
    const left = child(node, 'left');
    return node.type === 'assignment' && !/^(attribute|subscript)$/.test(left?.type ?? '') ? undefined : left?.text;
  }
  if (node.type === 'delete_statement') return node.children[0]?.text;
  const call = node.type === 'call' ? readCall(node) : undefined;
  return call?.receiver && receiverUse(call, Use.looks) >= Use.drives ? dottedPath(call.callee) : undefined;
}

/** What it changes last, as in `df["units"]`, or the method that does so, as in `model.fit`. */
function findChanged(nodes: readonly SyntaxNode[]): string | undefined {
  const changed = [...new Set(nodes.flatMap((node) => changedBy(node) ?? []))];
  const last = changed.at(-1);
  const [root] = wordsIn(last ?? '');
  if (!last?.includes('[')) return last && !fits(last) ? root : last;
  // One column's name would mislead about a change to another.
  const parts = changed.filter((text) => text.includes('[') && wordsIn(text)[0] === root);
  if (parts.length === 1 && fits(last)) return last;
  const keys = parts.flatMap((text) => /["']([^"'\n]+)["']\]$/.exec(text.slice(-200))?.[1] ?? []);
  return keys.length === parts.length ? shortened(`${root}: ${[...new Set(keys)].join(', ')}`) : `${root}[…]`;
}

/** The title that it gives a figure. */
function findTitle(nodes: readonly SyntaxNode[]): string | undefined {
  const titles = nodes.flatMap((node) => {
    if (node.type !== 'call') return [];
    const { name, positional, keywords } = readCall(node);
    const title = /^(set_|sup)?title$/.test(name) ? positional[0] : keywords.get('title');
    return (
      stringContent(title)
        ?.replace(/\\n|\s+/g, ' ')
        .trim() || []
    );
  });
  return shortened(titles[0]);
}

/** A name or a literal by itself says too little. */
function shownBy(node: SyntaxNode): string[] {
  const call = node.type === 'call' ? readCall(node) : undefined;
  // A magic is parsed as a call of `eval`.
  if (call?.callee.text === 'eval') return [];
  if (call && /^(print|display)$/.test(call.name)) return call.positional.flatMap(shownBy);
  if (!/^(call|attribute|subscript)$/.test(node.type) || !/^\p{ID_Start}/u.test(node.text)) return [];
  if (fits(node.text)) return [node.text];
  const start = /^[\p{ID_Continue}.]{1,40}/u.exec(node.text)?.[0] ?? '';
  // What a chain does is in its last call.
  const chain = `${outline(node)}.${call?.name}`;
  return [call?.receiver && call.callee.text !== start && fits(chain) ? chain : start];
}

/** The first thing that it works out, as in `df.head()`. */
function findShown(statements: readonly SyntaxNode[]): string | undefined {
  return statements.flatMap(({ type, children }) =>
    type === 'expression_statement' ? children.flatMap(shownBy) : [],
  )[0];
}

/** As in `import pandas`, and first `imports` where there are several. */
function nameImports(imports: readonly SyntaxNode[]): string[] {
  const modules = [...new Set(imports.flatMap(({ text }) => wordsIn(text)[1] ?? []))];
  const listed = shortened(`import ${modules.join(', ')}`) ?? '';
  return modules.length > 1 ? ['imports', listed] : modules.length === 1 ? [listed] : [];
}

/** What a cell's source suggests calling it, the best first. The others are for when a cell above has that name. */
export function nameCell(source: string, cell: CellScope, statements: readonly SyntaxNode[]): string[] {
  const imports = statements.filter(isImport);
  const nodes = statements.flatMap((each) => [...descendants(each)]);
  const [defined, howDefined] = findDefined(cell, statements);
  const isMostlyImports = imports.length > statements.length / 2;
  const bound = [...cell.binds].findLast(([name, { imported }]) => !imported && !cell.deletes.has(name))?.[0];
  const magic = shortened(/^[%!]\S.*/.exec(source.trimStart().slice(0, 400))?.[0]);
  const names = [
    ...(isMostlyImports && imports.length >= MANY_IMPORTS && !cell.binds.get(defined ?? '')?.code
      ? nameImports(imports)
      : []),
    defined,
    leadingComment(source),
    ...(isMostlyImports ? nameImports(imports) : []),
    findTitle(nodes),
    howDefined,
    ...(defined ? [] : [findChanged(nodes), findShown(statements) ?? bound ?? nameImports(imports)[0] ?? magic]),
  ];
  return [...new Set(names.filter((name) => name !== undefined))];
}
