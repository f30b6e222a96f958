import { addAll } from '../../lists.ts';
import { detail } from '../traits.ts';
import { CellScope, ComprehensionScope } from './scope.ts';
import { namesInStrings, traitsOfCall, traitsOfWord } from './signs.ts';
import { child, dottedPath, nameOf, readCall, type SyntaxNode, stringContent } from './syntax.ts';
import { argumentUse, further, ownerUse, receiverUse, sharedNames, through, Use } from './use.ts';
import { assign, maybe, noteStore, type Visit, type Visits, visit, visitAll, type Walk } from './walk.ts';

function sometimes(expression: SyntaxNode | undefined, walk: Walk, use: Use): void {
  walk.scope.traits.add('branches');
  if (expression?.text.includes(':=')) maybe(walk, () => visit(expression, walk, use));
  else visit(expression, walk, use);
}

function visitCall(node: SyntaxNode, walk: Walk, use: Use): void {
  const call = readCall(node);
  const { scope } = walk;
  const { name, receiver, positional } = call;
  addAll(scope.traits, traitsOfCall(call, walk.buffers));
  if (receiver) {
    addAll(scope.traits, traitsOfWord(name));
    visit(receiver, walk, receiverUse(call, use));
    if (receiverUse(call, Use.looks) === Use.writes) noteStore(call.callee, receiver, walk);
    for (const root of sharedNames(receiver).slice(0, 1)) scope.use(root, Use.looks, name);
  } else {
    visit(call.callee, walk, Use.passes);
    const seesGlobals = scope.statementScope instanceof CellScope && /^(locals|vars|dir)$/.test(name);
    if (seesGlobals && positional.length === 0) scope.traits.add('everything');
    const attribute = name === 'setattr' && stringContent(positional[1]);
    if (attribute && dottedPath(positional[0]))
      scope.traits.add(detail('stores', `${dottedPath(positional[0])}.${attribute}`));
  }
  for (const [place, argument] of [...positional.entries(), ...call.keywords]) {
    visit(argument, walk, argumentUse(call, place, use));
  }
  for (const word of namesInStrings(call)) scope.use(word, Use.passes);
}

function visitComprehension(node: SyntaxNode, walk: Walk, use: Use): void {
  const inner = { ...walk, scope: new ComprehensionScope(walk.scope) };
  const [body, ...clauses] = node.children;
  walk.scope.traits.add('branches');
  for (const [index, clause] of clauses.entries()) {
    const source = child(clause, 'right');
    if (!source) visit(clause, inner);
    visit(source, index === 0 ? walk : inner, Use.passes);
    assign(child(clause, 'left'), inner, { shares: sharedNames(source) });
  }
  visit(body, inner, use === Use.passes ? Use.looks : use);
}

const passes: Visit = (node, walk) => visitAll(node.children, walk, Use.passes);

export const EXPRESSIONS: Visits = {
  identifier(node, { scope }, use) {
    addAll(scope.traits, traitsOfWord(node.text));
    scope.use(nameOf(node), use);
  },
  attribute(node, walk, use) {
    const name = child(node, 'attribute')?.text ?? '';
    addAll(walk.scope.traits, traitsOfWord(name));
    visit(child(node, 'object'), walk, ownerUse(name, use));
  },
  subscript(node, walk, use) {
    // Looking up a key can add it, as in a defaultdict.
    for (const part of node.children)
      visit(part, walk, part.field === 'value' ? further(through(use), Use.asks) : Use.looks);
    const count = /^(?:Out|_oh)\[(\d+)\]$/.exec(node.text)?.[1];
    if (count) walk.scope.use(`_${count}`, use);
    if (/^sys\.modules\[(__name__|.__main__.)\]$/.test(node.text)) addAll(walk.scope.traits, traitsOfWord('__main__'));
  },
  keyword_argument: (node, walk) => visit(child(node, 'value'), walk),
  call: visitCall,
  string(node, walk) {
    const text = node.text.replace(/^\w*['"]+|['"]+$/g, '').replace(/\{[^{}]*\}/g, '*');
    if (text.length < 300 && /[\w*]\.[a-z]\w*$|\w\//i.test(text)) walk.scope.traits.add(detail('text', text));
    visitAll(node.children, walk);
  },
  interpolation(node, walk) {
    walk.scope.traits.add('formats');
    visitAll(node.children, walk);
  },
  binary_operator(node, walk) {
    if (node.children[0]?.type === 'string') walk.scope.traits.add('formats');
    visitAll(node.children, walk);
  },
  // `in` uses up an iterator.
  comparison_operator: (node, walk) => visitAll(node.children, walk, /\bin\b/.test(node.text) ? Use.passes : Use.looks),
  list_splat: passes,
  await: passes,
  list_comprehension: visitComprehension,
  set_comprehension: visitComprehension,
  dictionary_comprehension: visitComprehension,
  generator_expression: visitComprehension,
  named_expression(node, walk, use) {
    const value = child(node, 'value');
    visit(value, walk, use);
    const outer = { ...walk, scope: walk.scope.statementScope };
    const bind = () => assign(child(node, 'name'), outer, { shares: sharedNames(value) });
    if (outer.scope === walk.scope) bind();
    else maybe(outer, bind);
  },
  boolean_operator(node, walk, use) {
    visit(child(node, 'left'), walk, use);
    sometimes(child(node, 'right'), walk, use);
  },
  conditional_expression(node, walk, use) {
    const [whenTrue, condition, whenFalse] = node.children;
    visit(condition, walk);
    sometimes(whenTrue, walk, use);
    sometimes(whenFalse, walk, use);
  },
};
