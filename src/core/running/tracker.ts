import type { Resource } from '../dataflow/resource.ts';
import type { ExecutionResult } from '../kernel.ts';
import type { Cell, CellResult } from '../notebook/cell.ts';
import type { Output } from '../notebook/output.ts';
import type { Cause, Sighting } from '../past/stored.ts';
import type { SeenValues } from '../report/reporter.ts';
import type { ScriptCell, TryScript } from '../trying/types.ts';
import type { FilePlaces, FilesChanged, FilesPutBack } from './file-undo.ts';
import type {
  CellFiles,
  CellLink,
  CellState,
  CellStatus,
  LeftCell,
  PlannedCell,
  RunIntent,
  Runner,
  SeenEffect,
  Variable,
  WatchFolder,
} from './types.ts';
import type { Stored, StoredRun, ValueStore } from './value-store.ts';

/** A cell as the rules about holds see it. */
export interface Candidate {
  readonly cell: Cell;
  /** It ran in this kernel, with another source. */
  readonly edited: boolean;
  readonly effects: readonly string[];
  readonly isMalformed?: boolean;
  /** It is likely to be loaded, and so is not costly for being slow. */
  readonly isLoaded?: boolean;
}

export interface Freshness {
  readonly state: Exclude<CellState, 'queued' | 'running'>;
  /** `formerName` is for when the cell has been deleted. */
  readonly cause?: Omit<NonNullable<CellStatus['cause']>, 'name'> & { readonly formerName?: string };
  /** For a stale cell, which a hold may be the reason for. */
  readonly candidate?: Candidate;
  readonly needsRestart?: string;
  readonly loaded?: Stored;
}

/** What a cell's last run in this kernel was made from. */
export interface Basis {
  /** The same object until the cell runs again. */
  readonly run: object;
  readonly source: string;
  readonly state: 'fresh' | 'stale' | 'edited';
  readonly cause?: Cause;
  /** The cells that it read from. */
  readonly writers: readonly string[];
  readonly read: Sighting[];
  readonly written: string[];
}

/** What may run besides the named cells. */
export interface Limits {
  readonly rerunsDependents: boolean;
  /** Why the cell is left when one that it depends on runs. */
  holdOf(candidate: Candidate): LeftCell['hold'];
  mayRunFirst(candidate: Candidate, forNamed: boolean): boolean;
}

/** A plan, by the indexes of its cells. */
export interface IndexedPlan {
  readonly cells: readonly {
    readonly index: number;
    readonly role: PlannedCell['role'];
    readonly stored?: Stored;
    readonly candidate: Candidate;
  }[];
  readonly left: readonly { readonly index: number; readonly hold: LeftCell['hold']; readonly candidate: Candidate }[];
}

export interface NextCell extends Pick<PlannedCell, 'cellId' | 'role'> {
  /** It runs only to bring back its values, and is expected to fail where it did. */
  readonly failedBefore?: boolean;
  /** The failed cell that it depends on. */
  readonly blockedBy?: string;
}

export interface Performed {
  readonly result: ExecutionResult;
  /** Without it, the run is not stored. */
  readonly shown?: CellResult;
  readonly showed: { readonly text: boolean; readonly image: boolean };
}

export function whatShowed(outputs: readonly Output[]): Performed['showed'] {
  const isImage = (output: Output) =>
    'data' in output && Object.keys(output.data).some((type) => /^image|pdf$/.test(type));
  return { text: outputs.some((output) => !isImage(output)), image: outputs.some(isImage) };
}

/** For a cell that a stored run may stand in for. */
export interface Loading {
  /** Where none fits, it runs. Otherwise it is left for the rest of this run. */
  readonly mayCompute: boolean;
  onLoaded(shown: CellResult, about: StoredRun): void;
}

/** One run as it unfolds. What runs next depends on what the last cell turned out to do. */
export interface Schedule {
  /** `missing` is a cell that a named one needs, and that may not run. */
  next(): NextCell | { readonly missing: string } | undefined;
  /** `perform` sends the cell to the kernel. */
  take(next: NextCell, perform: () => Promise<Performed>, loading?: Loading): Promise<void>;
  /** The named cells that haven't run yet will not. */
  dropNamed(): void;
  end(): Promise<void>;
}

export type UnnamedLink = Omit<CellLink, 'name'>;

/** The files that cells wrote in an earlier kernel, and would now write differently. By the ids of writers and readers. */
export type OverdueFiles = Readonly<Record<'written' | 'read', ReadonlyMap<string, readonly string[]>>>;

/** For what a tracker finds out by itself. */
export interface TrackerHost {
  /** Absent where the kernel's files are out of the host's sight. */
  readonly watchFolder?: WatchFolder;
  filePlaces(): FilePlaces;
  /** Nothing where values are not stored. */
  valueStore?(): ValueStore | undefined;
  lastMs(cellId: string): number | undefined;
  isBusy(): boolean;
  changed(): void;
  /** The person has used a widget, which changed these. */
  moved(resources: readonly Resource[]): void;
}

/** A cell's last run as of some moment, or that it had none, with the values that it made. */
export interface KeptRun {
  /** It will not be brought back. */
  release(): void;
}

/** Knows, for one kernel process, what has run and what follows from that. */
export interface Tracker {
  /** Why it can't go on, once it can't. */
  readonly fault: string | undefined;
  freshness(cell: Cell): Freshness;
  /** The notebook's folder, as the kernel names it. */
  readonly folder?: string;
  /** Nothing for a cell that has not run in this kernel. */
  basisOf(cell: Cell): Omit<Basis, 'state' | 'cause'> | undefined;
  /** The cells that it would read from, if it ran now. */
  writersOf(cellId: string): readonly string[];
  links(cellId: string): { readonly dependsOn: readonly UnnamedLink[]; readonly dependents: readonly UnnamedLink[] };
  plan(cells: readonly Cell[], intent: RunIntent, limits: Limits): IndexedPlan;
  /** Plans for a second kernel, and writes copies of its inputs to `path`, unless `mayGoOn` turns the plan down. */
  copyForTry?(
    cells: readonly Cell[],
    intent: RunIntent,
    limits: Limits,
    path: string,
    mayGoOn: (plan: IndexedPlan) => boolean,
  ): Promise<
    Omit<TryScript, 'cells' | 'leftOut'> & { readonly plan: IndexedPlan; readonly cells: readonly ScriptCell[] }
  >;
  /** All that cells have imported. */
  modules?(): readonly string[];
  /** The kernel is idle, so this is the time to get ready for the first run. */
  prepare?(): void;
  /** The kernel has started. `shared` are named cells that another run has just run: they needn't if up to date. */
  begin(intent: RunIntent, shared: ReadonlySet<string>, limits: Limits): Promise<Schedule>;
  /** Follows a cell that runs as in plain Jupyter. It calls `perform` at once, whatever the kernel is still busy with. */
  witness(cell: Cell, perform: () => Promise<Performed>): Promise<void>;
  keepRun?(cellId: string): KeptRun;
  /**
   * For when nothing runs. Makes each of these its cell's last run, and takes out what the cells that are `gone` made.
   * Gives the names whose values are lost.
   */
  bringBack?(runs: readonly KeptRun[], gone: readonly string[]): Promise<readonly string[]>;
  setOverdue?(files: OverdueFiles): void;
  /** Those of the cell's last run. */
  effectsOf?(cellId: string): readonly SeenEffect[] | undefined;
  valuesOf?(cellId: string): SeenValues | undefined;
  authors?: Runner['authors'];
  filesOf?(cellId: string): CellFiles | undefined;
  /** Those of the cell's last run, once: a cell that the kernel drops has no run of its own. */
  takeFileChanges?(cellId: string): FilesChanged | undefined;
  notePutBack?(outcome: FilesPutBack): Promise<void>;
  /** Why the cell's last run was not stored, although it was slow. */
  whyNotStored?(cellId: string): string | undefined;
  finishStoring?: Runner['finishStoring'];
  checkDisk?(): Promise<void>;
  dispose?(): void;
  variables(names?: readonly string[]): Promise<readonly Variable[]>;
}
