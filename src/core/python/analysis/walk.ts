import { addAll } from '../../lists.ts';
import { detail } from '../traits.ts';
import type { Code } from './facts.ts';
import type { CellScope, Scope } from './scope.ts';
import { traitsOfTarget } from './signs.ts';
import { dottedPath, nameOf, type SyntaxNode } from './syntax.ts';
import { CONTAINERS, Use } from './use.ts';

/** What the walk over one cell has found, and where it stands. */
export interface Walk {
  readonly cell: CellScope;
  readonly stars: string[];
  readonly modules: string[];
  /** The names of the buffers that the cell makes in memory. */
  readonly buffers: ReadonlySet<string>;
  readonly visits: Visits;
  readonly scope: Scope;
  /** The definition that this code is part of. It runs when that is used, not when it is defined. */
  readonly code?: Code;
}

export type Visit = (node: SyntaxNode, walk: Walk, use: Use) => void;

/** By the type of node. Any other node is just the sum of its parts. */
export type Visits = Readonly<Record<string, Visit | undefined>>;

export function visit(node: SyntaxNode | undefined, walk: Walk, use: Use = Use.looks): void {
  if (!node) return;
  const special = walk.visits[node.type];
  if (special) special(node, walk, use);
  else for (const each of node.children) visit(each, walk, CONTAINERS.has(node.type) ? use : Use.looks);
}

export function visitAll(nodes: readonly SyntaxNode[], walk: Walk, use?: Use): void {
  for (const node of nodes) visit(node, walk, use);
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

export function writeInto(target: SyntaxNode, walk: Walk): void {
  const [holder, ...rest] = target.children;
  visit(holder, walk, Use.writes);
  if (target.type === 'subscript') for (const index of rest) visit(index, walk);
  addAll(walk.scope.traits, traitsOfTarget(target.text));
  noteStore(target, target.type === 'subscript' ? holder : undefined, walk);
}

/** What is stored to may turn out to lie in a module. `container` is given where its items change, not an attribute. */
export function noteStore(target: SyntaxNode, container: SyntaxNode | undefined, { scope }: Walk): void {
  const path = dottedPath(container ?? target);
  if (!path || path.startsWith('self.') || traitsOfTarget(target.text).length > 0) return;
  scope.traits.add(container ? detail('stores', `${path}.[]`) : detail('stores', path));
}

/** Walks ways of which exactly one is taken. A name is sure to be bound afterwards if each of them binds it. */
export function branch(walk: Walk, ways: readonly (() => void)[]): void {
  const { scope } = walk;
  const start = scope.certain;
  scope.traits.add('branches');
  const ends = ways.map((way) => {
    scope.certain = new Set(start);
    way();
    return scope.certain;
  });
  scope.certain = new Set([...(ends[0] ?? start)].filter((name) => ends.every((end) => end.has(name))));
}

export function maybe(walk: Walk, way: () => void): void {
  branch(walk, [() => {}, way]);
}
