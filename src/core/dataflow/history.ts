// What cells have read and written. The fields that come from python/ are its notes: no file here opens them.

import type { RunNotes, ValueNotes } from '../python/notes.ts';
import type { CellNode } from './graph.ts';
import type { Resource } from './resource.ts';

/** Equal versions of a resource are interchangeable. A name that isn't bound, or a setting left alone, has this one. */
export const UNSET = '';

let versions = 0;

export function newVersion(): string {
  return String(++versions);
}

/** The state that a cell left one resource in. */
export interface Write extends ValueNotes {
  readonly version: string;
  /** What a cell also reads by reading this: the regions that it holds, and the globals that its code uses. */
  readonly leadsTo: readonly Resource[];
}

export const NOTHING: Write = { version: UNSET, leadsTo: [], traits: [] };

export interface Failure {
  readonly cellId: string;
  readonly version: string;
}

export interface Read {
  /** Absent where nothing above wrote the resource. */
  readonly write?: Write;
  readonly from?: string;
  /** The cell ran although this failure stood in its way. */
  readonly despite?: Failure;
  /** The kernel held something other than what a run from the top would have given. */
  readonly wrong?: boolean;
}

/** What a cell did the last time that it ran in this kernel. */
export interface CellRun extends RunNotes {
  readonly reads: ReadonlyMap<Resource, Read>;
  readonly writes: ReadonlyMap<Resource, Write>;
  /** What else it might write, given other inputs. */
  readonly mayWrite: readonly Resource[];
  readonly failure?: Failure;
  /** What it would have written had it not failed. */
  readonly owes: readonly Resource[];
  /** It was stopped from outside, so running it again would not give the same. */
  readonly interrupted: boolean;
  readonly needsRestart?: string;
}

/** A reaching definition: what a resource is at some point of a run from the top, and which cell made it so. */
export interface Definition {
  readonly resource: Resource;
  /** Absent for what no cell above has written: a file as it is on disk, or a name that only a failure has to do with. */
  readonly cellId?: string;
  readonly write: Write;
  /** False for a guess at what a cell will do that has yet to run, or to run again. */
  readonly sure: boolean;
  /** What it will be if the cell turns out not to write it. */
  readonly otherwise?: Definition;
  readonly failure?: Failure;
}

/** The definitions that reach one cell. */
export interface Above {
  get(resource: Resource): Definition | undefined;
  /** A cell that may have bound this name since, without spelling it out. */
  shadowing(name: Resource): Definition | undefined;
  names(): Iterable<Resource>;
  /** The code cells, from the top. */
  nodes(): readonly CellNode[];
  /** The settings that hold code from the notebook, and so lead to the globals that it reads. */
  settingsWithCode(): Iterable<Resource>;
}

export function isAsRead(definition: Definition | undefined, read: Read): boolean {
  if (read.wrong || definition?.sure === false || definition?.failure?.version !== read.despite?.version) return false;
  return (definition?.write.version ?? UNSET) === (read.write?.version ?? UNSET);
}
