import { addAll } from '../../lists.ts';
import { packageOf } from '../libraries.ts';
import { detail } from '../traits.ts';
import type { Code } from './facts.ts';
import { ARGUMENTS } from './origins.ts';
import { CellScope, ClassScope, FunctionScope, newCode, RESULT } from './scope.ts';
import { makesVolatile, mentionedNames } from './signs.ts';
import { traitsOfLooseSql } from './sql.ts';
import { child, descendants, dottedPath, isConstant, nameOf, readCall, type SyntaxNode } from './syntax.ts';
import { parameterNames, traceTouches } from './touches.ts';
import { givenNames, sharedNames, through, Use } from './use.ts';
import { assign, type Visits, visit, visitAll, type Walk, writeInto } from './walk.ts';

/** Binds the parameters inside, and reads their defaults and types outside. */
function visitParameters(definition: SyntaxNode, walk: Walk, inner: FunctionScope): string[] {
  for (const parameter of child(definition, 'parameters')?.children ?? []) {
    const value = child(parameter, 'value');
    visit(value, walk);
    visit(child(parameter, 'type'), walk);
    if (value && !isConstant(value)) inner.traits.add('keeps-state');
  }
  const names = parameterNames(definition);
  for (const name of names) inner.receive(name);
  return names;
}

function visitFunction(node: SyntaxNode, walk: Walk, code: Code): void {
  const scope = new FunctionScope();
  const parameters = visitParameters(node, walk, scope);
  visit(child(node, 'return_type'), walk);
  visit(child(node, 'body'), { ...walk, scope, code });
  addAll(scope.traits, traitsOfLooseSql(child(node, 'body')));
  if (node.type === 'lambda') scope.bind(RESULT, { shares: sharedNames(child(node, 'body')) });
  const { free, globals, given, returns } = scope.close();
  if (parameters.some((parameter) => returns.has(parameter))) scope.traits.add('returns-argument');

  const method = walk.scope instanceof ClassScope ? child(node, 'name')?.text : undefined;
  for (const [index, parameter] of parameters.entries()) {
    const use = through(given.get(parameter) ?? Use.looks);
    if (use < Use.calls) continue;
    if (!method || index > 0) scope.traits.add(detail('arguments', use));
    else if (parameter === 'cls') scope.traits.add('keeps-state').add(detail('method', method));
    else if (method !== '__init__')
      scope.traits.add(method.startsWith('__') ? detail('arguments', use) : detail('method', method));
  }

  const { outer } = walk.scope;
  for (const [name, use] of free) {
    if (outer instanceof CellScope) globals.set(name, use);
    else outer.use(name, use);
    if (outer instanceof FunctionScope && use >= Use.drives) scope.traits.add('keeps-state');
  }
  for (const { variable, ...touch } of traceTouches(child(node, 'body'), parameters)) {
    const { way, name } = touch;
    const isSelf = method !== undefined && name === parameters[0];
    if (globals.has(name)) scope.traits.add(detail('touches', touch));
    else if (isSelf && way === 'writes' && method !== '__init__') scope.traits.add(detail('touches-self', method));
    else if (!isSelf && parameters.includes(name)) scope.traits.add(detail('touches', { ...touch, name: ARGUMENTS }));
  }
  for (const target of [code, walk.cell.code]) {
    addAll(target.traits, scope.traits);
    for (const [name, use] of globals) {
      target.names.add(name);
      if (use > Use.looks) target.traits.add(detail('uses', { name, use }));
      if (returns.has(name)) target.traits.add(detail('returns', name));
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
    code.traits.add('class');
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
    alias: onlyNames ? dottedPath(value) : undefined,
    volatile: makesVolatile(value),
    shares: sharedNames(value),
    given: value.type === 'call' ? givenNames(readCall(value)) : undefined,
    mentions: value.type === 'call' ? undefined : mentionedNames(value),
    sql: traitsOfLooseSql(value),
    statement: constant ? value.text : undefined,
  };
  if (!(walk.scope instanceof CellScope)) for (const name of binding.mentions ?? []) walk.scope.use(name, Use.looks);
  for (const target of targets) assign(target, walk, binding);
}

function visitImport(node: SyntaxNode, walk: Walk): void {
  const from = node.type === 'import_statement' ? undefined : (child(node, 'module_name')?.text ?? '__future__');
  if (from && node.children.some(({ type }) => type === 'wildcard_import')) walk.stars.push(from);
  for (const item of node.children.filter(({ field }) => field === 'name')) {
    const alias = child(item, 'alias');
    const path = (alias ? child(item, 'name') : item)?.text ?? '';
    const name = alias ? nameOf(alias) : packageOf(path);
    const imported = from ? `${from}.${path}` : alias ? path : name;
    if (walk.code) walk.scope.traits.add(detail('imports', from ?? path));
    else walk.modules.push(from ?? path);
    walk.scope.bind(name, { imported, statement: `import ${imported}` });
  }
}

function visitDeleted(target: SyntaxNode, walk: Walk): void {
  if (target.type === 'identifier') walk.scope.unbind(nameOf(target));
  else if (target.type === 'attribute' || target.type === 'subscript') writeInto(target, walk);
  else for (const part of target.children) visitDeleted(part, walk);
}

function visitResult({ children }: SyntaxNode, walk: Walk, use: Use): void {
  visitAll(children, walk, use);
  if (walk.scope instanceof FunctionScope) walk.scope.bind(RESULT, { shares: children.flatMap(sharedNames) });
}

export const BINDINGS: Visits = {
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
  return_statement: (node, walk) => visitResult(node, walk, Use.looks),
  yield(node, walk) {
    walk.scope.traits.add('volatile');
    visitResult(node, walk, Use.passes);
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
};
