// What runs did to files, and taking that back. All of it is plain data.

import type { FileChange } from '../report/report.ts';

/** Stands for what one run of a cell did to files. The details and the earlier bytes are on the kernel's machine. */
export interface FileRecord {
  readonly id: string;
  /** The first few, to name if the rest can no longer be found. */
  readonly paths: readonly string[];
}

export interface FilesChanged {
  /** At most 200, with those that lose work first. */
  readonly files: readonly FileChange[];
  /** How many more there were. */
  readonly moreFiles?: number;
  readonly fileRecord?: FileRecord;
}

/** What the kernel can't tell by itself. */
export interface FilePlaces {
  /** The notebook's, counted from the served folder. Without it, the notebook's is taken for the served one. */
  readonly notebookFolder?: string;
  /** Sayso's own folder, as the kernel names it, where both are on one machine. */
  readonly home?: string;
}

export const NO_FILES: FilesChanged = { files: [] };

/** Each can follow a file's path. */
export const WHY_LEFT = {
  'changed-since': 'has been changed since',
  'not-kept': 'has no earlier copy',
  'too-large': 'is too large to keep a copy of',
  outside: 'is outside the folder',
  open: 'is still open',
  database: 'is a database',
  failed: 'could not be written',
  'no-kernel': 'needs a Python kernel to be put back',
} as const;

export interface LeftFile {
  readonly path: string;
  readonly why: keyof typeof WHY_LEFT;
}

/** `files` are what putting back did, and `fileRecord` takes that back in turn. */
export interface FilesPutBack extends FilesChanged {
  /** At most 200. A file that already is as it was is in neither list. */
  readonly left: readonly LeftFile[];
  readonly moreLeft?: number;
}
