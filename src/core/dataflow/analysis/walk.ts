import type { Code } from './facts.ts';
import { addAll, CellScope, ClassScope, ComprehensionScope, FunctionScope, newCode, type Scope } from './scope.ts';
import { makesVolatile, namesInStrings, traitsOfCall, traitsOfTarget, traitsOfWord } from './signs.ts';
import {
  child,
  descendants,
  dottedPath,
  isConstant,
  nameOf,
  readCall,
  type SyntaxNode,
  stringContent,
} from './syntax.ts';
import { argumentUse, CONTAINERS, receiverUse, sharedNames, through, Use } from './use.ts';

/** What the walk over one cell has found, and where it stands. */
export interface Walk {
  readonly cell: CellScope;
  readonly stars: string[];
  readonly modules: string[];
  /** The cell makes a buffer in memory. */
  readonly inMemory: boolean;
  readonly scope: Scope;
  /** The definition that this code is part of. It runs when that is used, not when it is defined. */
  readonly code?: Code;
}

type Visit = (node: SyntaxNode, walk: Walk, use: Use) => void;

export function visit(node: SyntaxNode | undefined, walk: Walk, use: Use = Use.looks): void {
  if (!node) return;
  const special = VISITS[node.type];
  if (special) special(node, walk, use);
  else for (const each of node.children) visit(each, walk, CONTAINERS.has(node.type) ? use : Use.looks);
}

export function assign(target: SyntaxNode | undefined, walk: Walk, binding?: Parameters<Scope['bind']>[1]): void {
  if (!target) return;
  if (target.type === 'identifier') {
    walk.scope.bind(nameOf(target), binding);
  } else if (target.type === 'attribute' || target.type === 'subscript') {
    writeInto(target, walk);
  } else {
    for (const part of target.children) assign(part, walk, { ...binding, statement: undefined });
  }
}

function writeInto(target: SyntaxNode, walk: Walk): void {
  const [holder, ...rest] = target.children;
  visit(holder, walk, Use.writes);
  if (target.type === 'subscript') for (const index of rest) visit(index, walk);
  const path = dottedPath(target);
  const signs = traitsOfTarget(target.text);
  addAll(walk.scope.traits, signs);
  if (path && signs.length === 0 && !path.startsWith('self.')) walk.scope.traits.add(`stores:${path}`);
}

/** Walks ways of which exactly one is taken. A name is sure to be bound afterwards if each of them binds it. */
function branch(walk: Walk, ways: readonly (() => void)[]): void {
  const { scope } = walk;
  const start = scope.certain;
  const ends = ways.map((way) => {
    scope.certain = new Set(start);
    way();
    return scope.certain;
  });
  scope.certain = new Set([...(ends[0] ?? start)].filter((name) => ends.every((end) => end.has(name))));
}

function maybe(walk: Walk, way: () => void): void {
  branch(walk, [() => {}, way]);
}

function sometimes(expression: SyntaxNode | undefined, walk: Walk, use: Use): void {
  if (expression?.text.includes(':=')) maybe(walk, () => visit(expression, walk, use));
  else visit(expression, walk, use);
}

function visitAll(nodes: readonly SyntaxNode[], walk: Walk, use?: Use): void {
  for (const node of nodes) visit(node, walk, use);
}

function visitCall(node: SyntaxNode, walk: Walk, use: Use): void {
  const call = readCall(node);
  const { scope } = walk;
  const { name, receiver, positional } = call;
  addAll(scope.traits, traitsOfCall(call, walk.inMemory));
  if (receiver) {
    addAll(scope.traits, traitsOfWord(name));
    visit(receiver, walk, receiverUse(call, use));
    for (const root of sharedNames(receiver).slice(0, 1)) scope.use(root, Use.looks, name);
  } else {
    visit(call.callee, walk, Use.passes);
    const seesGlobals = scope.statementScope instanceof CellScope && /^(locals|vars|dir)$/.test(name);
    if (seesGlobals && positional.length === 0) scope.traits.add('everything');
    const attribute = name === 'setattr' && stringContent(positional[1]);
    if (attribute && dottedPath(positional[0])) scope.traits.add(`stores:${dottedPath(positional[0])}.${attribute}`);
  }
  for (const [place, argument] of [...positional.entries(), ...call.keywords]) {
    visit(argument, walk, argumentUse(call, place, use));
  }
  for (const word of namesInStrings(call)) scope.use(word, Use.passes);
}

function visitComprehension(node: SyntaxNode, walk: Walk, use: Use): void {
  const inner = { ...walk, scope: new ComprehensionScope(walk.scope) };
  const [body, ...clauses] = node.children;
  for (const [index, clause] of clauses.entries()) {
    const source = child(clause, 'right');
    if (!source) visit(clause, inner);
    visit(source, index === 0 ? walk : inner, Use.passes);
    assign(child(clause, 'left'), inner, { shares: sharedNames(source) });
  }
  visit(body, inner, use === Use.passes ? Use.looks : use);
}

/** Binds the parameters inside, and reads their defaults and types outside. */
function visitParameters(list: SyntaxNode | undefined, walk: Walk, inner: FunctionScope): string[] {
  return (list?.children ?? []).flatMap((parameter) => {
    const value = child(parameter, 'value');
    visit(value, walk);
    visit(child(parameter, 'type'), walk);
    if (value && !isConstant(value)) inner.traits.add('keeps-state');
    const name = [...descendants(parameter)].find(({ type }) => type === 'identifier');
    if (name) inner.bind(nameOf(name));
    return name ? nameOf(name) : [];
  });
}

function visitFunction(node: SyntaxNode, walk: Walk, code: Code): void {
  const scope = new FunctionScope();
  const parameters = visitParameters(child(node, 'parameters'), walk, scope);
  visit(child(node, 'return_type'), walk);
  visit(child(node, 'body'), { ...walk, scope, code });
  const { free, globals, local } = scope.close();

  const method = walk.scope instanceof ClassScope ? child(node, 'name')?.text : undefined;
  for (const [index, parameter] of parameters.entries()) {
    const use = through(local.get(parameter) ?? Use.looks);
    if (use < Use.calls) continue;
    if (!method || index > 0) scope.traits.add(`arguments:${use}`);
    else if (parameter === 'cls') scope.traits.add('keeps-state').add(`method:${method}`);
    else if (method !== '__init__') scope.traits.add(method.startsWith('__') ? `arguments:${use}` : `method:${method}`);
  }

  const { outer } = walk.scope;
  for (const [name, use] of free) {
    if (outer instanceof CellScope) globals.set(name, use);
    else outer.use(name, use);
    if (outer instanceof FunctionScope && use >= Use.drives) scope.traits.add('keeps-state');
  }
  for (const target of [code, walk.cell.code]) {
    addAll(target.traits, scope.traits);
    for (const [name, use] of globals) {
      target.names.add(name);
      if (use >= Use.passes) target.traits.add(`uses:${use}:${name}`);
    }
  }
}

function visitDefinition(node: SyntaxNode, walk: Walk, decorators: readonly SyntaxNode[] = []): void {
  const code = walk.code ?? newCode();
  for (const decorator of decorators) visitAll(decorator.children, walk, Use.passes);
  const isFunction = node.type === 'function_definition';
  if (isFunction) {
    visitFunction(node, walk, code);
  } else {
    visit(child(node, 'superclasses'), walk);
    visit(child(node, 'body'), { ...walk, scope: new ClassScope(walk.scope), code });
  }
  const given = [...decorators, ...(child(node, 'superclasses')?.children ?? [])];
  const shares = given.flatMap((part) => sharedNames(part.type === 'decorator' ? part.children[0] : part));
  if (decorators.length > 0 && !walk.code) {
    // A decorator may call the function at once, and may give back something with a memory.
    code.traits.add('keeps-state');
    if (isFunction) walk.cell.run(code);
  }
  const defaults = (child(node, 'parameters')?.children ?? []).flatMap((parameter) => child(parameter, 'value') ?? []);
  const isPlain = isFunction && decorators.length === 0 && defaults.every(isConstant);
  assign(child(node, 'name'), walk, { code, shares, statement: isPlain ? node.text : undefined });
}

function visitAssignment(node: SyntaxNode, walk: Walk): void {
  const targets: SyntaxNode[] = [];
  let value: SyntaxNode | undefined = node;
  for (; value?.type === 'assignment'; value = child(value, 'right')) {
    visit(child(value, 'type'), walk);
    targets.push(...value.children.filter(({ field }) => field === 'left'));
  }
  if (!value) return;
  const onlyNames = targets.every(({ type }) => type === 'identifier');
  const code = value.type === 'lambda' && onlyNames ? (walk.code ?? newCode()) : undefined;
  if (code) visitFunction(value, walk, code);
  else visit(value, walk, targets.some(({ type }) => type.includes('pattern')) ? Use.passes : Use.looks);
  const constant = isConstant(value);
  if (walk.scope instanceof ClassScope && !constant) walk.code?.traits.add('keeps-state');
  const binding = {
    code,
    constant,
    volatile: makesVolatile(value),
    shares: sharedNames(value),
    statement: constant ? value.text : undefined,
  };
  for (const target of targets) assign(target, walk, binding);
}

function visitImport(node: SyntaxNode, walk: Walk): void {
  const from = node.type === 'import_statement' ? undefined : (child(node, 'module_name')?.text ?? '__future__');
  if (from && node.children.some(({ type }) => type === 'wildcard_import')) walk.stars.push(from);
  for (const item of node.children.filter(({ field }) => field === 'name')) {
    const alias = child(item, 'alias');
    const path = (alias ? child(item, 'name') : item)?.text ?? '';
    const name = alias ? nameOf(alias) : (path.split('.')[0] ?? path);
    const imported = from ? `${from}.${path}` : alias ? path : name;
    if (!walk.code) walk.modules.push(from ?? path);
    walk.scope.bind(name, { imported, statement: `import ${imported}` });
  }
}

function runsAtLeastOnce(source: SyntaxNode | undefined): boolean {
  if (source?.type === 'call') return /^range\([1-9]\d*\)$/.test(source.text);
  const isListed = source?.type === 'list' || source?.type === 'tuple' || source?.type === 'expression_list';
  return isListed && source.children.some(({ type }) => type !== 'list_splat');
}

function visitFor(node: SyntaxNode, walk: Walk): void {
  const source = child(node, 'right');
  const bindTarget = () => assign(child(node, 'left'), walk, { shares: sharedNames(source), inLoop: true });
  visit(source, walk, Use.passes);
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

function visitDeleted(target: SyntaxNode, walk: Walk): void {
  if (target.type === 'identifier') walk.scope.unbind(nameOf(target));
  else if (target.type === 'attribute' || target.type === 'subscript') writeInto(target, walk);
  else for (const part of target.children) visitDeleted(part, walk);
}

const passes: Visit = (node, walk) => visitAll(node.children, walk, Use.passes);

const VISITS: Readonly<Record<string, Visit | undefined>> = {
  identifier(node, { scope }, use) {
    addAll(scope.traits, traitsOfWord(node.text));
    scope.use(nameOf(node), use);
  },
  attribute(node, walk, use) {
    addAll(walk.scope.traits, traitsOfWord(child(node, 'attribute')?.text ?? ''));
    visit(child(node, 'object'), walk, through(use));
  },
  subscript(node, walk, use) {
    for (const part of node.children) visit(part, walk, part.field === 'value' ? through(use) : Use.looks);
  },
  keyword_argument: (node, walk) => visit(child(node, 'value'), walk),
  call: visitCall,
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
  yield(node, walk) {
    walk.scope.traits.add('volatile');
    visitAll(node.children, walk, Use.passes);
  },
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
  lambda(node, walk) {
    const code = walk.code ?? newCode();
    visitFunction(node, walk, code);
    if (!walk.code) walk.cell.run(code);
  },
  function_definition: (node, walk) => visitDefinition(node, walk),
  class_definition: (node, walk) => visitDefinition(node, walk),
  decorated_definition: (node, walk) =>
    visitDefinition(child(node, 'definition') ?? node, walk, node.children.slice(0, -1)),
  assignment: visitAssignment,
  augmented_assignment(node, walk) {
    const target = child(node, 'left');
    visit(child(node, 'right'), walk, Use.passes);
    visit(target, walk, Use.writes);
    assign(target, walk, { shares: sharedNames(target) });
  },
  type_alias_statement(node, walk) {
    visit(child(node, 'right'), walk);
    assign(
      [...descendants(node)].find(({ type }) => type === 'identifier'),
      walk,
    );
  },
  as_pattern(node, walk) {
    visit(node.children[0], walk, Use.passes);
    assign(child(node, 'alias'), walk, { shares: sharedNames(node.children[0]) });
  },
  import_statement: visitImport,
  import_from_statement: visitImport,
  future_import_statement: visitImport,
  global_statement(node, { scope }) {
    for (const name of node.children) scope.declare('global', nameOf(name));
  },
  nonlocal_statement(node, { scope }) {
    for (const name of node.children) scope.declare('nonlocal', nameOf(name));
  },
  delete_statement: (node, walk) => visitDeleted(node, walk),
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
