// What becomes of the values of a cell's expression statements.

import type { BareCall } from './facts.ts';
import { dottedPath, readCall, type SyntaxNode } from './syntax.ts';
import { isWritingMethod, sharedNames } from './use.ts';

const HOLDS_STATEMENTS = /^(block|(if|for|while|with|try)_statement|(elif|else|except|finally)_clause)$/;
/** With `eval`, which stands for a magic. */
const GIVES_NOTHING = /^(print|pprint|display|show|close|info|savefig|tight_layout|seed|sleep|set_option|eval)$/;

/** The expression that a cell ends in, if IPython is likely to show its value. */
export function resultOf(root: SyntaxNode): SyntaxNode | undefined {
  const last = root.children.at(-1);
  const [value] = last?.type === 'expression_statement' ? last.children : [];
  if (!value || value.type.endsWith('assignment') || /;\s*(#.*\s*)?$/.test(root.text.slice(-200))) return undefined;
  const { name, receiver } = readCall(value);
  const isOwnMethod = receiver !== undefined && !/^(np|numpy)$/.test(receiver.text);
  const givesNothing = GIVES_NOTHING.test(name) || (isOwnMethod && isWritingMethod(name) && !name.startsWith('pop'));
  return value.type === 'call' && givesNothing ? undefined : value;
}

/** The calls whose values are thrown away, outside any function. */
export function bareCallsIn(statements: readonly SyntaxNode[], result: SyntaxNode | undefined): BareCall[] {
  return statements.flatMap(({ type, children }) => {
    if (HOLDS_STATEMENTS.test(type)) return bareCallsIn(children, result);
    const [value] = type === 'expression_statement' ? children : [];
    if (value?.type !== 'call' || value === result) return [];
    const { callee, positional, keywords } = readCall(value);
    const [path, given] = [dottedPath(callee), [...positional, ...keywords.values()].flatMap(sharedNames)];
    return path && given.length > 0 ? { path, given } : [];
  });
}
