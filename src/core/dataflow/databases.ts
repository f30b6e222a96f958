import type { Facts } from '../python/analysis/facts.ts';
import { isQuery } from '../python/analysis/sql.ts';
import { isName, type Key, regionsUnder, type Write } from './history.ts';
import type { Reach } from './reach.ts';
import { meetsStrangers } from './settings.ts';
import type { Trait } from './traits.ts';

/** For a region that holds a connection or a cursor, and no code of the notebook's that could change the rest of it. */
export function isConnection({ traits }: Write): boolean {
  return !traits.includes('code') && traits.some((trait) => /^(database|cursor|library:sqlite3)$/.test(trait));
}

/** A query whose text is out of sight writes, unless all the statements that the cell can reach only read. */
export function mayRunWritingSql(traits: ReadonlySet<Trait>): boolean {
  return traits.has('unseen-sql') && (traits.has('sql:writes') || !traits.has('sql:reads'));
}

/** Whether the databases that a cell reaches count as changed, where the helper can't tell. */
export function mayChangeDatabases(traits: ReadonlySet<Trait>): boolean {
  return (
    traits.has('writes-sql') || traits.has('alters-database') || (meetsStrangers(traits) && !traits.has('queries'))
  );
}

/**
 * The rows that a cursor has yet to give. They are a key apart from the cursor's region, since a query replaces them
 * without reading them: so it needs no earlier cell to run again.
 */
export function resultKey(region: Key): Key {
  return `&result:${region.slice(1)}`;
}

/** The results that a cell replaces or moves on in, each with whether it takes up where another cell left off. */
export function resultsUsed(facts: Facts, { inputs, traits, codeTraits }: Reach): Map<Key, boolean> {
  const results = new Map<Key, boolean>();
  if (!traits.has('cursor')) return results;
  const functionQueries = codeTraits.has('queries') || facts.code.traits.has('queries');
  for (const name of [...inputs.keys()].filter(isName)) {
    const cursor = regionsUnder(name, inputs).find(({ write }) => write.traits.includes('cursor'));
    if (!cursor) continue;
    const [method] = facts.methods.get(name) ?? [];
    const resumes = method
      ? resumesWith(method, cursor.write.traits)
      : !functionQueries && resumesBare(cursor.write.traits, traits);
    const key = resultKey(cursor.key);
    if (resumes || traits.has('queries')) results.set(key, resumes || results.get(key) === true);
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
