import type { Resource } from '../dataflow/resource.ts';
import type { ExecutionResult } from '../kernel.ts';
import type { Cell } from '../notebook/cell.ts';
import type { Change } from '../notebook/change.ts';
import type { Operation } from '../notebook/operations.ts';
import type { Output } from '../notebook/output.ts';
import type { Baseline, Evidence } from '../report/evidence.ts';
import type { CellReport, Report } from '../report/report.ts';
import type { Listenable, Unsubscribe } from '../signal.ts';
import type { TryRequest, TryScript } from '../trying/types.ts';
import type { FileRecord, FilesChanged, FilesPutBack } from './file-undo.ts';
import type { Scratch } from './scratch.ts';
import type { Stored } from './value-store.ts';

export type CellState = 'fresh' | 'unrun' | 'edited' | 'stale' | 'queued' | 'running' | 'error' | 'blocked';

/** Why a cell does not run by implication. */
export type Hold = 'person-edit' | 'agent-code' | 'costly' | 'by-hand';

export interface CellStatus {
  readonly state: CellState;
  /** For `stale`, the cell that caused it; for `blocked`, the cell that failed. `cellId` is absent once it is deleted. */
  readonly cause?: {
    readonly cellId?: string;
    /** The cell's, or the file's where the cell read that itself. */
    readonly name: string;
    /** The file or folder whose change it began with, counted from the notebook's folder if it is in there. */
    readonly file?: string;
    /** That cell hasn't changed, but has yet to run again. */
    readonly isItselfStale?: boolean;
  };
  /** The run behind its `error`, or behind its being `blocked`, was interrupted. */
  readonly stopped?: boolean;
  /** Why a stale cell was left, where a hold is the reason. */
  readonly hold?: Hold;
  /** With the hold `costly`: hints from the syntax, as in `PlannedCell`. */
  readonly effects?: readonly string[];
  /** What it was seen to do when it ran, if anything. */
  readonly did?: readonly SeenEffect[];
  /** It is `stale` or `edited` by the record of an earlier kernel, and has not run in this one. */
  readonly isRecalled?: boolean;
  /** Its source is an agent's, and no one has allowed it to run. */
  readonly agentCode?: boolean;
  /** It is `edited` or `unrun`, and an agent or a restore was the last to change its source. */
  readonly byAgent?: boolean;
  /** What only a restart can undo, as a sentence. */
  readonly needsRestart?: string;
  /** While it runs, in epoch milliseconds. */
  readonly startedAt?: number;
  readonly lastMs?: number;
  /** Of its last run, where that has something to say. */
  readonly report?: CellReport;
  /** Its values and its output were loaded from the store. */
  readonly loaded?: Stored;
  /** It waits on `input()`. */
  readonly input?: { readonly prompt: string; readonly password: boolean };
}

export interface RunIntent {
  readonly cellIds: readonly string[];
  /** Cells that an agent deletes or has just deleted: those that used them run again. */
  readonly deletedIds?: readonly string[];
  /** What widgets have changed: the cells that read it run again. It may grow until the run begins. */
  readonly moved?: Set<Resource>;
  /** One of `cellIds` is its cell's, which is in no notebook. */
  readonly scratch?: Scratch;
  /** The kernel is restarted first, which ends every other run. */
  readonly restarts?: boolean;
  /** Plain Jupyter: nothing runs first or after. */
  readonly only?: boolean;
  readonly stopOnError?: boolean;
  /** The named cells too may be loaded from the store. */
  readonly loads?: boolean;
  /** The cells that other cards wait on. None of them runs for the sake of a dependent, or as one. */
  isWaitedOn?(cellId: string): boolean;
}

/** Something that a run did outside the kernel. A path is counted as in `CellStatus`. */
export type SeenEffect =
  | { readonly kind: 'wrote' | 'deleted' | 'database'; readonly path: string }
  | { readonly kind: 'network' | 'process'; readonly path?: undefined };

export interface CellFiles {
  readonly read: readonly string[];
  readonly written: readonly string[];
}

/** Tells of each entry that changes in a folder, until it is told to stop. Null stands for any. */
export type WatchFolder = (folder: string, onChange: (entry: string | null) => void) => Unsubscribe;

/** What may make a cell costly. */
export interface Costs {
  readonly lastMs?: number;
  /** Hints from the syntax, each able to follow "appears to", such as "write files". */
  readonly effects: readonly string[];
  /** What it was seen to do when it ran, in this kernel or an earlier one. */
  readonly did: readonly SeenEffect[];
}

export interface PlannedCell extends Costs {
  readonly cellId: string;
  readonly name: string;
  readonly role: 'first' | 'named' | 'after';
  readonly source: string;
  /** Why it needs a yes of its own. A named cell never has `costly` here. */
  readonly needs: readonly Exclude<Hold, 'person-edit'>[];
  /** With `agent-code`: the source that the agent replaced. */
  readonly replaced?: string;
  /** It will be loaded, unless something that it read turns out to differ. */
  readonly stored?: Stored;
  readonly isScratch?: boolean;
  /** The parser finds a syntax error in it. The kernel may know better. */
  readonly isMalformed?: boolean;
}

/** A dependent that stays stale. */
export interface LeftCell {
  readonly cellId: string;
  readonly name: string;
  /** `waiting`: for a yes of its own. Absent where it needs a cell that is left, or the notebook re-runs nothing. */
  readonly hold?: Hold | 'waiting';
  /** With the hold `costly`. */
  readonly costs?: Costs;
}

export interface RunPlan {
  /** In the order of running. */
  readonly cells: readonly PlannedCell[];
  readonly left: readonly LeftCell[];
  readonly restarts?: boolean;
}

/** What a yes covers. The runner runs nothing else. */
export interface Permit {
  /** The session that asked, or null for the person. */
  readonly sessionId: string | null;
  /** By cell id, the source that may run. A cell that has another by its turn doesn't run. */
  readonly sources: ReadonlyMap<string, string>;
  /** Whether a cell outside `sources` may run, if it turns out to be affected and nothing holds it. */
  alsoRuns(): boolean;
}

export interface RanCell extends FilesChanged {
  readonly cellId: string;
  readonly role: PlannedCell['role'];
  /** The cell as the run found it, with the outputs that it replaced. */
  readonly before: Cell;
  readonly status: 'ok' | 'error' | 'aborted';
  readonly executionCount: number | null;
  readonly outputs: readonly Output[];
  readonly evidence: Evidence;
  /** It did not run, but was loaded from the store. */
  readonly loaded?: Stored;
  readonly effects?: readonly SeenEffect[];
}

export interface Run {
  readonly sessionId: string | null;
  readonly intent: RunIntent;
  readonly status: 'running' | 'ok' | 'error' | 'aborted';
  /** Why it was aborted. */
  readonly reason?: string;
  /** It was aborted at someone's wish, and not by a fault. */
  readonly wasStopped: boolean;
  /** The cells that have run so far, in order. */
  readonly ran: readonly RanCell[];
  /** Once it is over: the cells that it was permitted to run, that it didn't, and that are not up to date. */
  readonly skipped: readonly string[];
  /** Resolves when `status` is final. It rejects only with KERNEL_UNAVAILABLE. */
  readonly done: Promise<void>;
  /** Drops its queued cells, and interrupts the kernel if it is running one of them. */
  cancel(): Promise<void>;
  /** It may be undone, so the values that it replaces are worth keeping. To be called as it is started. */
  keepReplaced(): void;
}

export interface BroughtBack {
  /** Those whose values were not kept. The cells that made or used them are stale. */
  readonly lostNames: readonly string[];
  readonly files: FilesPutBack;
}

export interface CellLink {
  readonly cellId: string;
  readonly name: string;
  /** The names that pass between the two cells. */
  readonly via: readonly string[];
}

/** A variable that the cell reads, and that no cell above it defines. */
export interface UnboundName {
  readonly cellId: string;
  readonly variable: string;
}

export interface CellLinks {
  readonly dependsOn: readonly CellLink[];
  readonly dependents: readonly CellLink[];
  readonly files: CellFiles;
}

export interface Variable {
  readonly name: string;
  readonly type: string;
  readonly shape?: readonly number[];
  readonly length?: number;
  readonly columns?: readonly { readonly name: string; readonly dtype: string }[];
  readonly dtype?: string;
  /** The cells that defined or changed it. */
  readonly cellIds: readonly string[];
}

/** Plans and runs one notebook's cells, writes their outputs to the document, and knows their states. */
export interface Runner {
  /** The ids of the cells whose status changed. */
  readonly statusChanged: Listenable<readonly string[]>;
  /** The run in progress, then those that wait. */
  readonly runs: readonly Run[];
  /** Until it resolves, `links` and `plan` may have to parse every cell first. */
  readonly analysed: Promise<void>;
  /** The notebook's folder, as its kernel names it. It is known once a cell has run, in any kernel. */
  readonly folder: string | undefined;
  /** Resolves once the statuses have the marks of earlier kernels, or the disk has proved too slow to wait for. */
  recall(): Promise<void>;
  /** A markdown or raw cell is always `fresh`. */
  status(cellId: string): CellStatus;
  /** No other cell has it. It is what the cell defines, else its leading comment, else what it does, else its position. */
  name(cellId: string, pending?: readonly Operation[]): string;
  links(cellId: string): CellLinks;
  /** By the syntax, what cells would lack after `pending`, of all that the `lost` sources define. */
  unbound(pending: readonly Operation[], lost: readonly string[]): readonly UnboundName[];
  /** Needs no kernel and changes nothing. `pending` operations count as applied. */
  plan(intent: RunIntent, pending?: readonly Operation[]): RunPlan;
  /** For a runner with no run. It writes copies of the live values that the script needs to `path`. */
  scriptForTry(request: TryRequest, path: string): Promise<TryScript>;
  /** All that its cells have imported. */
  readonly modules: readonly string[];
  /** The cell's next run is reported against this, and not against its last one here. */
  compareWith(cellId: string, baseline: Baseline | undefined): void;
  start(intent: RunIntent, permit: Permit): Run;
  /**
   * For a host that runs the person's cells by itself, as plain Jupyter does. `send` is called at once, unless runs are
   * in progress, and has to send the cell at once. Nothing else runs, and nothing in the kernel is put back or taken out.
   */
  witness(cellId: string, send: () => Promise<ExecutionResult>): Promise<void>;
  /**
   * Looks for changes to the files that cells have read, and starts no kernel. Each run does so first, and a watched
   * folder needs no asking.
   */
  checkDisk(): Promise<void>;
  /**
   * Takes back what runs did to files, the oldest record first. It runs no cell, but starts the kernel if it has to, and
   * waits for a cell that is running. It never rejects.
   */
  putBackFiles(records: readonly FileRecord[]): Promise<FilesPutBack>;
  /** Writes what outlasts a restart now, for a host that may be ended without notice. */
  storeRuns(): void;
  /** What these runs of cells did. It is net where a cell ran more than once, so they may be a whole turn's. */
  reportOn(ran: readonly RanCell[]): Report;
  /** The outputs that the cell's last run replaced. */
  earlierOutputs(cellId: string): readonly Output[] | undefined;
  /**
   * For after an Undo has made this change. Once the runs so far are over, and before any other, it puts back the files
   * of these records, and the values that go with the outputs which are back. It runs nothing.
   */
  bringBack(change: Change, files: readonly FileRecord[]): Promise<BroughtBack>;
  /** Gives, for a name, the cells that have had a part in what it now holds, deleted ones too. */
  authors(): (name: string) => readonly string[];
  /** The Python cells that ran through in an earlier kernel and not in this one, with their sources and outputs as then. */
  ranEarlier(): string[];
  /** Why the cell's last run was not stored, although it was slow. */
  whyNotStored(cellId: string): string | undefined;
  /** Gives values that are being stored a moment, before the kernel is ended. */
  finishStoring(): Promise<unknown> | undefined;
  answerInput(text: string): void;
  variables(names?: readonly string[]): Promise<readonly Variable[]>;
  /** Both of these also end every run. */
  interrupt(): Promise<void>;
  restart(): Promise<void>;
  dispose(): void;
}
