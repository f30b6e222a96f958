import type { Resource } from '../dataflow/resource.ts';
import type { Profiles } from '../report/profile.ts';
import type { FilesChanged } from '../running/file-undo.ts';
import type { SeenEffect } from '../running/types.ts';
import type { Stored } from '../running/value-store.ts';
import type { Facts } from './analysis/facts.ts';
import type { Trait } from './traits.ts';

/** What is known of a value, besides its version. */
export interface ValueNotes {
  readonly traits: readonly Trait[];
  /** For a name that was assigned something in a module: that thing's full path. */
  readonly alias?: string;
  /** Tells a value that was made again from one that came out differently. */
  readonly digest?: string;
  /** See `Bind`. For a name from `import *`, the module. */
  readonly statement?: string;
  readonly imported?: string;
  /** For what was imported from one of the user's own modules, all the files that that rests on, with their versions. */
  readonly files?: ReadonlyMap<Resource, string>;
}

/** What is known of a cell's code. */
interface CodeNotes {
  readonly facts: Facts;
  /** Its own, and those of all that it can reach. */
  readonly traits: ReadonlySet<Trait>;
}

export interface RunNotes extends CodeNotes {
  /** What it was seen to read, although its source doesn't lead there: files, and names in a query that it put together. */
  readonly alsoRead: readonly Resource[];
  readonly effects: readonly SeenEffect[];
  readonly fileChanges: FilesChanged | null;
  readonly profiles: Profiles;
  /** It took a widget's value as it ran, and not only in a function that a widget may call. */
  readonly readsWidget: boolean;
  /** Its execution count, and whether IPython keeps a result under that. */
  readonly count: number;
  readonly hasResult: boolean;
  /** A stored run stood in for it. */
  readonly loaded?: Stored;
}

export interface NodeNotes extends CodeNotes {
  /** Which of its last writes will stand for what it writes next, if they come out the same. */
  readonly repeats: 'all' | 'statements' | 'imports';
}
