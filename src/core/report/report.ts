// What a run did. All of it is plain data, which goes to pages and into a session's history as it is.

/** One difference in a value. `column` is absent for a series with no name, an array, and the value as a whole. */
export type Difference = { readonly column?: string; readonly isSampled?: boolean } & (
  | { readonly kind: 'rows' | 'length' | 'missing' | 'infinite'; readonly before: number; readonly after: number }
  /** A new table that joins others has not as many rows as the largest of them, which is `from`. */
  | { readonly kind: 'joined'; readonly from: string; readonly before: number; readonly after: number }
  /** An array's, where more than its rows differ. */
  | { readonly kind: 'shape'; readonly before: readonly number[]; readonly after: readonly number[] }
  | { readonly kind: 'type' | 'number' | 'text'; readonly before: string; readonly after: string }
  /** `before` and `after` count them. */
  | {
      readonly kind: 'columns' | 'categories';
      readonly before: number;
      readonly after: number;
      readonly went: readonly string[];
      readonly came: readonly string[];
    }
  /** Other values, or the same in another order. `before` and `after` are means, where those differ. */
  | { readonly kind: 'values'; readonly before?: number; readonly after?: number }
);

export interface ValueChange {
  readonly name: string;
  readonly differences: readonly Difference[];
}

export interface FileChange {
  /** Counted from the notebook's folder if it is in there. */
  readonly path: string;
  readonly change: 'created' | 'changed' | 'deleted';
  /** Something went with it that was not this cell's own work from an earlier run. */
  readonly losesWork?: boolean;
}

export type ValueWarningKind =
  'rows-lost' | 'rows-gained' | 'column-lost' | 'nulls-rose' | 'type-changed' | 'category-lost' | 'not-finite';

export type Warning = { readonly cellId: string } & (
  | {
      readonly kind: ValueWarningKind;
      readonly name: string;
      readonly difference: Difference;
      /** The cell's last run is not known, so it is compared with what it read. */
      readonly mayBeOld?: boolean;
      /** For lost rows, the ids of the two profiles. */
      readonly between?: { readonly before: string; readonly after: string };
    }
  /** `name` is the error's, such as KeyError. */
  | { readonly kind: 'new-error'; readonly name: string }
  /** `name` is the file's path. */
  | { readonly kind: 'file-replaced'; readonly name: string; readonly change: 'changed' | 'deleted' }
);

export interface OutputChange {
  readonly change: 'new' | 'changed' | 'same' | 'gone';
  /** What differs, or with `same` what it shows. */
  readonly of: 'figure' | 'table' | 'text' | 'error';
}

export interface CellReport {
  readonly cellId: string;
  readonly name: string;
  /** Only those that began at this cell. */
  readonly warnings: readonly Warning[];
  /** With those that the warnings are about. */
  readonly values: readonly ValueChange[];
  readonly files: readonly FileChange[];
  /** How many more it changed than `files` lists. */
  readonly moreFiles?: number;
  /** Absent where it shows nothing, and showed nothing. */
  readonly output?: OutputChange;
  /** Its own code is as it was, so what differs came from a cell above or from a file. */
  readonly isInherited: boolean;
}

/** A row for each cell that ran, in the order in which they first did. */
export type Report = readonly CellReport[];
