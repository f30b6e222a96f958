import { mentionedNames } from './signs.ts';
import { child, nameOf, type SyntaxNode } from './syntax.ts';
import { sharedNames, Use } from './use.ts';
import { assign, branch, maybe, type Visits, visit, visitAll, type Walk } from './walk.ts';

function runsAtLeastOnce(source: SyntaxNode | undefined): boolean {
  if (source?.type === 'call') return /^range\([1-9]\d*\)$/.test(source.text);
  const isListed = source?.type === 'list' || source?.type === 'tuple' || source?.type === 'expression_list';
  return isListed && source.children.some(({ type }) => type !== 'list_splat');
}

function visitFor(node: SyntaxNode, walk: Walk): void {
  const source = child(node, 'right');
  const bindTarget = () => assign(child(node, 'left'), walk, { shares: sharedNames(source), inLoop: true });
  visit(source, walk, Use.passes);
  for (const name of source ? mentionedNames(source) : []) walk.scope.use(name, Use.looks);
  if (runsAtLeastOnce(source)) bindTarget();
  maybe(walk, () => {
    bindTarget();
    visit(child(node, 'body'), walk);
  });
  maybe(walk, () => visit(child(node, 'alternative'), walk));
}

function visitIf(node: SyntaxNode, walk: Walk): void {
  visit(child(node, 'condition'), walk);
  const ways = node.children.filter(({ field }) => field !== 'condition').map((way) => () => visit(way, walk));
  branch(walk, node.children.at(-1)?.type === 'else_clause' ? ways : [...ways, () => {}]);
}

function visitTry(node: SyntaxNode, walk: Walk): void {
  const parts = (...types: string[]) => node.children.filter(({ type }) => types.includes(type));
  const handlers = parts('except_clause').map((handler) => () => {
    visitAll(handler.children, walk);
    const target = child(child(handler, 'value') ?? handler, 'alias')?.children[0];
    if (target) walk.scope.unbind(nameOf(target));
  });
  branch(walk, [() => visitAll(parts('block', 'else_clause'), walk), ...handlers]);
  visitAll(parts('finally_clause'), walk);
}

function visitWith(node: SyntaxNode, walk: Walk): void {
  const [clause, body] = node.children;
  for (const item of clause?.children ?? []) visitAll(item.children, walk, Use.passes);
  if (/suppress|raises/i.test(clause?.text ?? '')) maybe(walk, () => visit(body, walk));
  else visit(body, walk);
}

function visitPattern(node: SyntaxNode, walk: Walk, shares: string[]): void {
  const [first, ...rest] = node.children;
  if (node.type === 'identifier') {
    assign(node, walk, { shares, inLoop: true });
  } else if (node.type === 'dotted_name' && rest.length > 0) {
    visit(first, walk);
  } else {
    if (node.type === 'class_pattern') visit(first?.children[0], walk);
    const named = node.type === 'class_pattern' || node.type === 'keyword_pattern';
    for (const part of named ? rest : node.children) visitPattern(part, walk, shares);
  }
}

function visitMatch(node: SyntaxNode, walk: Walk): void {
  const subjects = node.children.filter(({ field }) => field === 'subject');
  visitAll(subjects, walk);
  const ways = (child(node, 'body')?.children ?? []).map((clause) => () => {
    for (const part of clause.children) {
      if (part.type === 'case_pattern') visitPattern(part, walk, subjects.flatMap(sharedNames));
      else visit(part, walk);
    }
  });
  branch(walk, [...ways, () => {}]);
}

export const BRANCHES: Visits = {
  as_pattern(node, walk) {
    visit(node.children[0], walk, Use.passes);
    assign(child(node, 'alias'), walk, { shares: sharedNames(node.children[0]) });
  },
  if_statement: visitIf,
  for_statement: visitFor,
  while_statement(node, walk) {
    visit(child(node, 'condition'), walk);
    for (const part of node.children.slice(1)) maybe(walk, () => visit(part, walk));
  },
  try_statement: visitTry,
  with_statement: visitWith,
  match_statement: visitMatch,
};
