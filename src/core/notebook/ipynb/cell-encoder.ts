import type { Cell } from '../cell.ts';
import type { Output } from '../output.ts';
import { printJson, type Style } from './print.ts';
import { type Placed, spliceJson } from './splice.ts';
import { type Habits, type ReadCell, writeCell } from './write.ts';

export interface EncodedCell extends ReadCell {
  readonly member: Placed;
}

/** Gives the text of any state of a file's cells. It starts from the cell as it was read, so an undo is exact. */
export function cellEncoder(
  read: readonly EncodedCell[],
  habits: Habits,
  style: Style,
  margin: string,
): (cell: Cell) => Placed {
  const originals = new Map(read.map((original) => [original.cell.id, original]));
  const written = new WeakMap<Cell, Placed>(read.map(({ cell, member }) => [cell, member]));
  const withOutputs = new WeakMap<readonly Output[], EncodedCell>();

  const encodeFrom = (from: EncodedCell | undefined, cell: Cell): EncodedCell => {
    const stored = writeCell(cell, habits, from);
    const text = from
      ? spliceJson(from.member.text, from.stored, stored, style, margin)
      : printJson(stored, style, margin);
    return { cell, stored, member: { label: '', gap: from?.member.gap, text } };
  };

  /** New outputs can be huge. They are encoded once, and not again for each keystroke in their cell. */
  const startFor = (cell: Cell): EncodedCell | undefined => {
    const { id, type, outputs } = cell;
    const original = originals.get(id);
    if (outputs.length === 0 || outputs === original?.cell.outputs) return original;
    const known = withOutputs.get(outputs);
    if (known?.cell.id === id && known.cell.type === type) return known;
    const start = encodeFrom(original, original ? { ...original.cell, type, outputs } : cell);
    withOutputs.set(outputs, start);
    return start;
  };

  return (cell) => {
    const member = written.get(cell) ?? encodeFrom(startFor(cell), cell).member;
    written.set(cell, member);
    return member;
  };
}
