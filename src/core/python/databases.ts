import type { Write } from '../dataflow/history.ts';
import { namesAmong, type Resource, rowsIn } from '../dataflow/resource.ts';
import type { Facts } from './analysis/facts.ts';
import { isQuery } from './analysis/sql.ts';
import { type Reach, regionsUnder } from './reach.ts';
import { meetsStrangers } from './settings.ts';
import { detail, type Trait } from './traits.ts';

const CONNECTIONS: readonly Trait[] = ['database', 'cursor', detail('library', 'sqlite3')];

/** For a region that holds a connection or a cursor, and no code of the notebook's that could change the rest of it. */
export function isConnection({ traits }: Write): boolean {
  return !traits.includes('code') && CONNECTIONS.some((trait) => traits.includes(trait));
}

/** A query whose text is out of sight writes, unless all the statements that the cell can reach only read. */
export function mayRunWritingSql(traits: ReadonlySet<Trait>): boolean {
  return traits.has('unseen-sql') && (traits.has('holds-writing-sql') || !traits.has('holds-reading-sql'));
}

/** Whether the databases that a cell reaches count as changed, where the helper can't tell. */
export function mayChangeDatabases(traits: ReadonlySet<Trait>): boolean {
  return (
    traits.has('writes-sql') || traits.has('alters-database') || (meetsStrangers(traits) && !traits.has('queries'))
  );
}

/** The cursors' rows that a cell replaces or moves on in, each with whether it takes up where another cell left off. */
export function rowsUsed(facts: Facts, reached: Reach): Map<Resource, boolean> {
  const { inputs, traits, codeTraits } = reached;
  const results = new Map<Resource, boolean>();
  if (!traits.has('cursor')) return results;
  const functionQueries = codeTraits.has('queries') || facts.code.traits.has('queries');
  for (const name of namesAmong(inputs.keys())) {
    const cursor = regionsUnder(name, reached).find(({ write }) => write.traits.includes('cursor'));
    if (!cursor) continue;
    const [method] = facts.methods.get(name) ?? [];
    const resumes = method
      ? resumesWith(method, cursor.write.traits)
      : !functionQueries && resumesBare(cursor.write.traits, traits);
    const resource = rowsIn(cursor.resource);
    if (resumes || traits.has('queries')) results.set(resource, resumes || results.get(resource) === true);
  }
  return results;
}

function resumesWith(method: string, cursor: readonly Trait[]): boolean {
  if (cursor.includes('volatile')) return !isQuery(method);
  // A relation runs its query anew to give all of its rows.
  return (cursor.includes('database') ? /^(fetch\w*|df|pl|arrow)$/ : /^fetch(one|many)$/).test(method);
}

/** As in `list(cursor)` and `connection.description`. */
function resumesBare(cursor: readonly Trait[], cell: ReadonlySet<Trait>): boolean {
  return cursor.includes('volatile') || (cursor.includes('database') && !cell.has('queries'));
}
