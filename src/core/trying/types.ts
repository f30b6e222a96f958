import type { CellKernel } from '../kernel.ts';
import type { Cell } from '../notebook/cell.ts';
import type { Operation } from '../notebook/operations.ts';
import type { Baseline } from '../report/evidence.ts';
import type { Costs, RunIntent } from '../running/types.ts';

/** A second Python that can read what the notebook's can, and change nothing. It has one process, for one try. */
export interface ConfinedKernel extends CellKernel {
  /** Where the notebook's kernel puts the copies for it. */
  readonly inputsPath: string;
  /** From now on it is ended at its limits on memory, threads and disk. */
  watch(): void;
  /** `reason` becomes its `info.note`. */
  end(reason: string): Promise<void>;
}

/** A run as a card or the person would start it. */
export interface TryRequest {
  readonly intent: RunIntent;
  /** Changes that count as made. */
  readonly pending?: readonly Operation[];
  /** The costly cells that the person has added. */
  readonly added?: readonly string[];
}

/** A cell that a try leaves out unless the person adds it. */
export interface LeftOut extends Costs {
  readonly cellId: string;
  readonly name: string;
  /** Nothing can be tried without it. */
  readonly isNeeded: boolean;
}

export interface ScriptCell {
  /** With the source to run, and the outputs that it has in the notebook. */
  readonly cell: Cell;
  /** `inputs` binds copies of live values. `first` only makes what a tried cell needs. */
  readonly role: 'inputs' | 'first' | 'tried';
}

/** What the second kernel is to run. */
export interface TryScript {
  readonly cells: readonly (ScriptCell & { readonly name: string; readonly baseline?: Baseline })[];
  readonly leftOut: readonly LeftOut[];
  /** The notebook's cells that it runs, or has the values of. */
  readonly restsOn: ReadonlySet<string>;
  /** Whether anything was written to `inputsPath`. */
  readonly hasInputs: boolean;
}
