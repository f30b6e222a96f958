import { type Cell, type CellResult, NO_RESULT, newCell } from '../notebook/cell.ts';
import { Signal } from '../signal.ts';
import { OutputList } from './output-list.ts';
import type { OutputEvent, Recording } from './outputs.ts';
import type { RunIntent } from './types.ts';

export const SCRATCH_NAME = 'the scratch code';

/**
 * Code that runs as a cell at the end of the notebook would, and is then as good as deleted. The document never has
 * it, so it keeps its own outputs, and updates no cell's display.
 */
export class Scratch implements Recording {
  readonly cell: Cell;
  readonly resultChanged = new Signal();
  readonly #outputs = new OutputList();
  #executionCount = NO_RESULT.executionCount;

  constructor(source: string) {
    this.cell = newCell('code', source);
  }

  get intent(): RunIntent {
    return { cellIds: [this.cell.id], scratch: this };
  }

  add(event: OutputEvent): void {
    if (event.type === 'count') this.#executionCount = event.executionCount;
    else this.#outputs.add(event);
    this.resultChanged.emit();
  }

  flush(): CellResult {
    return { outputs: [...this.#outputs.items], executionCount: this.#executionCount };
  }
}

/** The cells that a run goes through. */
export function withScratch(cells: readonly Cell[], scratch: Scratch | undefined): readonly Cell[] {
  return scratch ? [...cells, scratch.cell] : cells;
}

export function isScratchOf({ scratch }: RunIntent, cellId: string): boolean {
  return scratch?.cell.id === cellId;
}
