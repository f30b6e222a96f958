// A join into a new name has no earlier run to be compared with, and is where rows most often go unseen.

import { type Finding, hasAllNames } from './differences.ts';
import type { Profile, Profiles, TableProfile } from './profile.ts';

const rowsIn = ({ shape }: TableProfile): number => shape[0] ?? 0;
const namesIn = ({ columns }: TableProfile): string[] => columns.map(({ name }) => name);

/** A table counts as a join if it has all the columns of the largest that was read, and one that only another has. */
export function findingsOfJoin(made: Profile, found: Profiles): Finding[] {
  const [largest, ...others] = [...found]
    .flatMap(([name, table]) => (table.kind === 'table' && hasAllNames(table) ? { name, table } : []))
    .sort((a, b) => rowsIn(b.table) - rowsIn(a.table));
  if (made.kind !== 'table' || !largest || rowsIn(made) === rowsIn(largest.table)) return [];

  const [columns, main] = [namesIn(made), namesIn(largest.table)];
  // pandas gives an ending to a name that both sides have.
  const hasMain = main.every((name) => columns.includes(name) || columns.includes(`${name}_x`));
  const hasOther = others
    .flatMap(({ table }) => namesIn(table))
    .some((name) => columns.includes(name) && !main.includes(name));
  if (!hasMain || !hasOther) return [];
  return [[{ kind: 'joined', from: largest.name, before: rowsIn(largest.table), after: rowsIn(made) }]];
}
