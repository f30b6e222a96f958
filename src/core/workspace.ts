import type { CellKernel } from './kernel.ts';
import type { NotebookDocument } from './notebook/document.ts';
import type { RememberedLevels } from './record/levels.ts';
import type { NotebookRecord } from './record/notebook-record.ts';
import type { Consent } from './running/consent.ts';
import type { Runner } from './running/types.ts';
import type { Listenable } from './signal.ts';

/** One object, from the notebook's opening until it is let go of, also over a rename. */
export interface OpenNotebook {
  /** Stands for the notebook, and knows its path, without keeping its cells in memory. */
  readonly identity: { readonly path: string };
  /** As it is now: relative to the folder, with `/`. One file has one path, however it was spelled. */
  readonly path: string;
  readonly document: NotebookDocument;
  readonly kernel: CellKernel;
  readonly runner: Runner;
  readonly record: NotebookRecord;
  readonly consent: Consent;
  readonly levels: RememberedLevels;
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
  /** It is hidden from agents. */
  readonly hidden: boolean;
  /** Only its file has gone, or been replaced. The person still has it. */
  readonly staysOpen?: boolean;
}

/** The folder that Sayso serves. A path that leads out of it, also through a link, gets INVALID_PATH. */
export interface Workspace {
  readonly name: string;
  /** Where it is on this machine, if it is. */
  readonly root?: string;
  readonly opened: Listenable<OpenNotebook>;
  /** The notebook at `path` was renamed or moved (to `to`, where that is known) or deleted, in Sayso or on disk. */
  readonly removed: Listenable<Removal>;
  open(path: string): Promise<OpenNotebook>;
  /** Whether the notebook is known to be hidden from agents, even if its file can't be read just now. */
  isKnownHidden(path: string): boolean;
  /** For agents, so it leaves out the notebooks that are hidden from them. */
  list(directory: string, options: ListOptions): Promise<Listing>;
  /** Throws where `create` would, and changes nothing. Returns the path that the notebook would have. */
  checkNew(path: string, kernelName?: string): Promise<string>;
  create(path: string, kernelName?: string): Promise<OpenNotebook>;
}

export async function listVisible(
  all: AsyncIterable<WorkspaceEntry>,
  limit: number,
  isHidden: (notebook: WorkspaceEntry) => Promise<boolean>,
): Promise<Listing> {
  const entries: WorkspaceEntry[] = [];
  for await (const entry of all) {
    if (entry.type === 'notebook' && (await isHidden(entry))) continue;
    if (entries.length >= limit) return { entries, truncated: true };
    entries.push(entry);
  }
  return { entries, truncated: false };
}
