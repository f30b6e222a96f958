import type { CellView } from '../../../protocol/notebook.ts';
import { definitionsIn } from '../../../ui/markdown/math.ts';

type Cells = ReadonlyMap<string, CellView>;

/** Every rendered cell asks at every keystroke, so each answer is worked out once. */
const known = new WeakMap<Cells | CellView, string>();

function once(key: Cells | CellView, find: () => string): string {
  if (!known.has(key)) known.set(key, find());
  return known.get(key) as string;
}

/** The TeX commands that a notebook's markdown defines. As in Jupyter, they hold in all of its cells. */
export function preambleOf({ cells }: { readonly cells: Cells }): string {
  const ofCell = (cell: CellView): string =>
    cell.type === 'markdown' ? once(cell, () => definitionsIn(cell.source)) : '';
  return once(cells, () => [...cells.values()].map(ofCell).join(''));
}
