export interface CellLabel {
  readonly cellId: string;
  /** Counts all cells, from 0. */
  readonly index: number;
  readonly name: string;
}

/** Such as "cell 4 (model)". */
export function mention({ index, name }: CellLabel): string {
  return /^(hidden )?cell \d+$/.test(name) ? `cell ${index + 1}` : `cell ${index + 1} (${name})`;
}

export function wordSkipped(cells: readonly CellLabel[]): string {
  return `Skipped ${cells.map(mention).join(', ')}, marked "run only by hand".`;
}
