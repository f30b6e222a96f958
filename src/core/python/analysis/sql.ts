// What code asks of a database, as far as its text shows.

import type { Trait } from '../traits.ts';
import { type Call, descendants, readCall, type SyntaxNode, stringContent } from './syntax.ts';

const READING = /^(select|with|from|values|table|show|describe|summarize|explain|pivot|unpivot|pragma)\b/i;
const WRITING =
  /^(insert|update|delete|replace|merge|create|drop|alter|truncate|copy|attach|set|use|commit|rollback)\b/i;
const WRITING_INSIDE = /\b(into|nextval|delete\s+from|update\s+\S+\s+set)\b|^pragma[^(]*=/i;
const COMMENTS_AND_TEXTS = /--.*|\/\*[\s\S]*?\*\/|'[^']*'|\\[nt]/g;

/** These run whatever they are given. */
const EXECUTES = /^(execute(many|script)?|exec_driver_sql|sql)$/;
/** These are meant for reading. */
const ASKS = /^(query|read_sql\w*|read_database|scalars?)$/;
/** These change a database with no SQL in sight, if it is a database that they are called on or given. */
const ALTERS =
  /^(to_(sql|table|view)|write_database|insert_into|(un)?register|(create|drop)(_all|_view|_function)?|commit|flush|rollback)$/;

export function isQuery(name: string): boolean {
  return EXECUTES.test(name) || ASKS.test(name);
}

function kindOf(text: string): 'reads' | 'writes' | undefined {
  const statements = text.replace(COMMENTS_AND_TEXTS, ' ').split(';');
  const kinds = statements.flatMap((statement) => {
    const start = statement.replace(/^[\s(]+/, '');
    if (READING.test(start)) return WRITING_INSIDE.test(start) ? 'writes' : 'reads';
    return WRITING.test(start) ? 'writes' : start ? undefined : [];
  });
  return kinds.includes('writes') ? 'writes' : kinds.includes(undefined) ? undefined : kinds[0];
}

/** For a string, or for a statement that is built by calls, as in `select(t).where(…)` and `text('…')`. */
function kindOfStatement(node: SyntaxNode | undefined): ReturnType<typeof kindOf> {
  if (node?.type !== 'call') return kindOf(stringContent(node) ?? '');
  const { name, receiver, positional } = readCall(node);
  if (/^(select|insert|update|delete)$/.test(name)) return kindOf(name);
  return kindOfStatement(/^(text|dedent)$/.test(name) ? positional[0] : receiver);
}

export function traitsOfDatabaseCall({ name, positional, keywords }: Call): Trait[] {
  const [first] = [...positional, ...keywords.values()];
  if (/^(connect|create_engine)$/.test(name) && first) {
    const isInMemory = /:memory:|^\w+:\/\/$/.test(stringContent(first) ?? '');
    return isInMemory ? [] : ['stored-database'];
  }
  if (!isQuery(name)) return ALTERS.test(name) ? ['alters-database'] : [];
  const kind = kindOfStatement(first);
  if (kind === 'writes') return ['queries', 'writes-sql'];
  return kind === undefined && EXECUTES.test(name) ? ['queries', 'reads-sql', 'unseen-sql'] : ['queries', 'reads-sql'];
}

/** Of the statements in a piece of code that aren't run where they stand, and so may be run from anywhere. */
export function traitsOfLooseSql(code: SyntaxNode | undefined): Trait[] {
  if (!code || !/select|insert|update|delete|replace|merge|create|drop|alter|truncate|copy|attach/i.test(code.text))
    return [];
  const traits = new Set<Trait>();
  const runInPlace = new Set<SyntaxNode>();
  for (const node of descendants(code)) {
    if (runInPlace.has(node)) continue;
    const call = node.type === 'call' ? readCall(node) : undefined;
    for (const argument of call && isQuery(call.name) ? call.positional : [])
      for (const part of descendants(argument)) runInPlace.add(part);
    const kind = node.type === 'string' || (call && !call.receiver) ? kindOfStatement(node) : undefined;
    // Plain English starts with "from" or "show" too.
    if (kind === 'writes' || (kind && /select/i.test(node.text)))
      traits.add(kind === 'writes' ? 'holds-writing-sql' : 'holds-reading-sql');
  }
  return [...traits];
}
