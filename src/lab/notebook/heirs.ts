import type { Cell } from '../../core/notebook/cell.ts';
import { byId } from '../../core/notebook/compare.ts';
import { restrictedAs } from '../../core/notebook/split-and-merge.ts';

/**
 * `after`, where the cells that took over the text of another have its restrictions. JupyterLab doesn't say
 * that a change is a merge, a split or the undoing of one, but in each of them whole lines pass from cell to cell.
 */
export function withInherited(before: readonly Cell[], after: readonly Cell[]): readonly Cell[] {
  const [was, now] = [byId(before), byId(after)];
  const rewritten = after.filter(({ id, source }) => was.get(id)?.source !== source);
  const origins = new Map<Cell, Cell[]>();
  for (const origin of before.filter((cell) => now.get(cell.id)?.source !== cell.source && isRestricted(cell))) {
    const heirs = rewritten.filter(
      (cell) => cell.id !== origin.id && (contains(cell, origin) || contains(origin, cell)),
    );
    // Where one has the restriction already, it was for that part, as when a merge is undone.
    if (heirs.some((heir) => restrictedAs(heir, [origin]) === heir)) continue;
    for (const heir of heirs) origins.set(heir, [...(origins.get(heir) ?? []), origin]);
  }
  return origins.size === 0 ? after : after.map((cell) => restrictedAs(cell, origins.get(cell) ?? []));
}

function isRestricted(cell: Cell): boolean {
  const bare = { ...cell, metadata: {} };
  return restrictedAs(bare, [cell]) !== bare;
}

function contains(whole: Cell, part: Cell): boolean {
  const lines = part.source.replace(/^\n+|\n+$/g, '');
  return lines !== '' && `\n${whole.source}\n`.includes(`\n${lines}\n`);
}
