// What the helper is told before a cell, and what it says afterwards.

import type { DiskKind } from '../dataflow/resource.ts';
import type { Sighting } from '../past/stored.ts';
import type { Profile } from '../report/profile.ts';
import type { FilesChanged } from '../running/file-undo.ts';
import type { SeenEffect } from '../running/types.ts';
import type { Use } from './analysis/use.ts';
import type { Doubt } from './doubts.ts';
import type { SentTrait } from './traits.ts';

/** The helper's number for a binding, a region or a snapshot of a setting. */
export type Handle = number;

/** What to put back. `null` stands for the way that it was before any cell ran. */
export interface Arrangement {
  readonly names: readonly (readonly [string, Handle | null])[];
  readonly settings: readonly (readonly [string, Handle | null])[];
  readonly drop: readonly Handle[];
  /** Only an Undo can want these, so they are the first to make room. */
  readonly shelve: readonly Handle[];
}

export interface Arranged {
  /** Values that can no longer be put back. */
  readonly lost: readonly Handle[];
  /** Settings that could not be put back. */
  readonly stuck: readonly string[];
  /** The user's own modules that have been unloaded, with all that cells had done to them. */
  readonly unloaded?: readonly string[];
}

/** What the helper needs to know of the cell that is about to run. */
export interface Expectations {
  readonly cellId: string;
  readonly reads: readonly string[];
  readonly uses: readonly (readonly [string, Use])[];
  readonly inputUses: readonly (readonly [string, Use])[];
  /** The methods that it calls, by the name that they are called on. */
  readonly methods: readonly (readonly [string, readonly string[]])[];
  readonly doubts: readonly Doubt[];
  readonly changesDatabases: boolean;
  readonly queries: boolean;
  readonly readsSql: boolean;
  readonly sizesFiles: boolean;
  /** Sure to be bound if the cell succeeds. */
  readonly binds: readonly string[];
  /** Bound on some paths only, and never read before that. */
  readonly mayBind: readonly string[];
  /** Names whose present values are worth keeping. */
  readonly replaces: readonly string[];
  /** Names whose present values are kept whatever their size, as they are put back straight after. */
  readonly spared?: readonly string[];
  /** Names bound to a part of another value. */
  readonly aliases: readonly string[];
  readonly imports: readonly (readonly [string, string])[];
  readonly stars: readonly string[];
  /** All the dotted paths that it imports, also in functions. */
  readonly modules: readonly string[];
  readonly libraries: readonly string[];
  /** Those of them that may open a file with no sign. So may a command, and then each of `texts` may be a path. */
  readonly strangers: readonly string[];
  readonly runsCommands: boolean;
  readonly texts: readonly string[];
  readonly commands: readonly string[];
  /** The paths in modules that it assigns to, each after the name of the setting that is to hold it. */
  readonly patches: readonly (readonly [string, string])[];
  /** The settings that the cell's own code could change. */
  readonly maySet: readonly string[];
}

export interface Holder {
  readonly handle: Handle;
  readonly digest: string;
  readonly regions: readonly Handle[];
  readonly names: readonly string[];
  readonly traits: readonly SentTrait[];
}

type Named = Holder & { readonly name: string };

/** What a cell did. */
export interface Observation {
  /** Not for a cell that the kernel dropped, or a blank one. */
  readonly ran: boolean;
  readonly succeeded: boolean;
  readonly count: number;
  readonly hasResult: boolean;
  /** It was slow, and the helper holds on to its values until `store_run`. */
  readonly mayBeStored: boolean;
  readonly bound: readonly (Named & { readonly keepable: boolean })[];
  readonly deleted: readonly string[];
  /** Of the values that it made or changed, by name. None where it failed. */
  readonly profiles: readonly (readonly [string, Profile])[];
  /** By name, the module that `import *` took it from. */
  readonly starred: Readonly<Record<string, string>>;
  /** A region has `survived` if it is the very object that its name had before, as one from a library's cache is. */
  readonly made: readonly (Named & { readonly survived: boolean })[];
  readonly changed: readonly Holder[];
  readonly settings: readonly (Named & { readonly keepable: boolean })[];
  /** The user's own modules whose data changed, each with a digest of it. */
  readonly modules: readonly (readonly [string, string])[];
  /** The current objects that libraries have, each with whether it is the one that the cell found. */
  readonly current: readonly (readonly [string, boolean])[];
  readonly lost: readonly Handle[];
  readonly disk: DiskUse;
  /** Whether any that cells have started are still at work, and whether they have changed anything besides. */
  readonly threads: { readonly atWork: boolean; readonly changed: boolean };
}

/** What code has changed outside any cell, since the helper was last asked. */
export interface CalledBack {
  /** Bindings and regions. */
  readonly changed: readonly Handle[];
  /** Names, also those that no cell has bound. */
  readonly rebound?: readonly string[];
  readonly lost: readonly Handle[];
  readonly atWork: boolean;
}

/** One thing on disk. Its name is a path, counted from the notebook's folder if it is in there. */
export interface DiskState {
  readonly kind: Exclude<DiskKind, 'edits'>;
  readonly name: string;
  readonly version: string;
  /** What to show, where that isn't the name: a folder without its patterns, or the first of many files to change. */
  readonly path?: string;
  /** Only in news. */
  readonly sightings?: readonly Sighting[];
}

export interface DiskNews {
  readonly changed: readonly DiskState[];
  /** It has work left for when the kernel is idle. */
  readonly hasChores: boolean;
}

/** What a cell did outside the kernel. */
export interface DiskUse {
  /** A file that changed while it was read has no version. */
  readonly reads: readonly (Omit<DiskState, 'version'> & { readonly version: string | null })[];
  /** It `continued` from what was there, as by appending, or `added` to it through a handle from an earlier cell. */
  readonly writes: readonly (DiskState & { readonly how: 'replaced' | 'continued' | 'added' })[];
  readonly effects: readonly SeenEffect[];
  readonly changes: FilesChanged | null;
  /** The files that the user's own modules read and may have kept, each with the module's own file. */
  readonly keptByModules: readonly (DiskState & { readonly module: string })[];
  /** The tables that its queries named. */
  readonly names: readonly string[];
  readonly readsWidget: boolean;
  /** Other cells' threads have read files meanwhile. */
  readonly hasLateReads: boolean;
  /** By each path that it imported from the user's own modules, all the files that that rests on. */
  readonly ownModules: Readonly<Record<string, readonly DiskState[]>>;
  /** The notebook's, where the cell read anything. */
  readonly folder: string | null;
  readonly news: DiskNews;
  /** Those that are not being watched yet. */
  readonly places: readonly WatchedPlace[];
}

/** The files that threads and tasks have read since their cells ended. */
export interface LateReads extends Pick<DiskUse, 'news' | 'places'> {
  readonly reads: readonly (DiskUse['reads'][number] & { readonly cellId: string })[];
}

/** Where a change to something on disk shows: at one entry of a folder, or with no `entry` at any. */
export interface WatchedPlace extends Pick<DiskState, 'kind' | 'name'> {
  readonly folder: string;
  readonly entry: string | null;
}

export interface DiskCheck extends DiskNews {
  /** All of them, after a thorough check. */
  readonly places: readonly WatchedPlace[] | null;
  /** Those that have been installed anew since they were imported. */
  readonly replacedPackages: readonly string[];
}
