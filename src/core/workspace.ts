import type { CellKernel } from './kernel.ts';
import type { Notebook } from './notebook/cell.ts';
import type { NotebookDocument } from './notebook/document.ts';
import type { Consent } from './running/consent.ts';
import type { Runner } from './running/types.ts';
import type { Listenable } from './signal.ts';

/** The `hiddenLines` of a notebook's `Protection`, wherever the host keeps that. */
export interface HiddenLines {
  readonly hiddenLines: readonly number[];
  addHiddenLines(notebook: Notebook, hashes: readonly number[]): void;
}

export interface OpenNotebook {
  /** Relative to the folder, with `/`. One file has one path, however it was spelled. */
  readonly path: string;
  readonly document: NotebookDocument;
  readonly kernel: CellKernel;
  readonly runner: Runner;
  readonly consent: Consent;
  readonly levels: HiddenLines;
  readonly dirty: boolean;
  /** Why its file can't be saved or read just now. */
  readonly problem?: string | null;
  /** Throws while agents must leave it alone: its file has gone bad, or is in a format that needs an upgrade. */
  checkFile?(): void;
  /** Resolves once the bytes are on disk. */
  save(): Promise<void>;
}

export interface WorkspaceEntry {
  readonly path: string;
  readonly name: string;
  readonly type: 'notebook' | 'file' | 'directory';
  readonly size: number;
  readonly modified: string;
}

export interface Listing {
  readonly entries: readonly WorkspaceEntry[];
  readonly truncated: boolean;
}

export interface ListOptions {
  readonly recursive: boolean;
  readonly limit: number;
}

export interface Removal {
  readonly path: string;
  readonly to?: string;
  /** It was hidden from agents, and not open. */
  readonly hidden?: true;
  /** Only its file has gone, or been replaced. The person still has it, and `opened` fires again at once. */
  readonly staysOpen?: true;
}

/** The folder that Sayso serves. A path that leads out of it, also through a link, gets INVALID_PATH. */
export interface Workspace {
  readonly name: string;
  /** Where it is on this machine, if it is. */
  readonly root?: string;
  readonly opened: Listenable<OpenNotebook>;
  /** The notebook at `path` was renamed or moved (to `to`, where that is known) or deleted, in Sayso or on disk. */
  readonly removed: Listenable<Removal>;
  /** Nothing needed the notebook, so it has been let go of. The next `open` reads its file again. */
  readonly released?: Listenable<OpenNotebook>;
  /** Gives the same object for as long as the notebook stays open at its path. */
  open(path: string): Promise<OpenNotebook>;
  /** For agents, so it leaves out the notebooks that are hidden from them. */
  /** Whether the notebook is known to be hidden from agents, even if its file can't be read just now. */
  isKnownHidden?(path: string): boolean;
  list(directory: string, options: ListOptions): Promise<Listing>;
  /** Throws where `create` would, and changes nothing. Returns the path that the notebook would have. */
  checkNew(path: string, kernelName?: string): Promise<string>;
  create(path: string, kernelName?: string): Promise<OpenNotebook>;
}
