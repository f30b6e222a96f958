// A difference goes down through every cell that changes its value, and is told once.

import type { CellReport } from './report.ts';

/** Each cell with only the differences that no cell before it has. */
export function withoutHandedOn<Cell extends CellReport>(cells: readonly Cell[]): Cell[] {
  return withoutSaid(cells, new Set());
}

/** The same, and without the differences and files that a warning tells of. */
export function withoutRepeats<Cell extends CellReport>(cells: readonly Cell[]): Cell[] {
  const warnings = cells.flatMap((cell) => cell.warnings);
  const said = new Set(warnings.map((each) => keyOf(each.name, 'difference' in each ? each.difference : each.cellId)));
  return withoutSaid(cells, said);
}

const keyOf = (name: string, fact: unknown): string => JSON.stringify([name, fact]);

function withoutSaid<Cell extends CellReport>(cells: readonly Cell[], said: Set<string>): Cell[] {
  const isUnsaid = (name: string, fact: unknown): boolean => {
    const isNew = !said.has(keyOf(name, fact));
    said.add(keyOf(name, fact));
    return isNew;
  };
  return cells.map((cell) => ({
    ...cell,
    values: cell.values
      .map(({ name, differences }) => ({ name, differences: differences.filter((each) => isUnsaid(name, each)) }))
      .filter(({ differences }) => differences.length > 0),
    files: cell.files.filter(({ path }) => isUnsaid(path, cell.cellId)),
  }));
}
