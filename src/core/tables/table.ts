// What is known of a table, whether a kernel holds it or a file does.

/** What a column's values can be tested for. `time` is a date with a time of day. */
export type ColumnKind = 'whole' | 'real' | 'decimal' | 'date' | 'time' | 'duration' | 'text' | 'truth' | 'other';

export const isNumeric = (kind: ColumnKind): boolean => kind === 'whole' || kind === 'real' || kind === 'decimal';
export const isTemporal = (kind: ColumnKind): boolean => kind === 'date' || kind === 'time';

export interface ColumnHead {
  /** Its name, made unique. A view goes by this, so that it still fits once a run has moved the column. */
  readonly key: string;
  readonly kind: ColumnKind;
}

/** A longer text is cut short, unless it is asked for whole. The kernel's helper has the same limit. */
export const LONGEST_CELL = 300;

/** A cell with no value, and the word for that, such as `NaN`. */
export interface Missing {
  readonly missing: string;
}

export interface TableColumn extends ColumnHead {
  /** One for each level of the header. */
  readonly names: readonly string[];
  readonly dtype: string;
  /** With all of their digits. */
  readonly cells: readonly (string | Missing)[];
  /** Its cells are spelled as in a text file, and are to be shown so. */
  readonly verbatim?: boolean;
  /** Each cell as a filter takes it, where that is another spelling. */
  readonly plain?: readonly (string | null)[];
}

export type Library = 'pandas' | 'polars';

export interface TablePage {
  /** Those that pass the filters. */
  readonly rowCount: number;
  readonly totalRows: number;
  /** Those that are neither hidden nor pinned. */
  readonly columnCount: number;
  /** As was asked, unless the table has shrunk since. */
  readonly firstRow: number;
  readonly firstColumn: number;
  /** Where each of the page's rows is in the whole table. The pinned ones come first. */
  readonly positions: readonly number[];
  readonly index: readonly TableColumn[];
  /** The pinned ones come first. */
  readonly columns: readonly TableColumn[];
  /** Those that the view can be written in. */
  readonly libraries: readonly Library[];
  readonly file?: FileFacts;
  /** The columns that are not `inView` have blank cells. */
  readonly isPartial?: boolean;
}

/** How a file was read. */
export interface FileFacts {
  readonly notices: readonly string[];
  readonly delimiter?: string;
  readonly encoding?: string;
  /** The file says which encoding it has. */
  readonly statesEncoding?: boolean;
  readonly sheets?: readonly string[];
  readonly sheet?: string;
  /** Only its start has been read so far. */
  readonly isGlance?: boolean;
}

/** Of the rows that pass the filters. */
export interface ColumnSummary {
  readonly rows: number;
  readonly missing: number;
  /** The least and the greatest value. */
  readonly range?: readonly [string, string];
  /** How many finite values lie in each of some equal steps, from the least to the greatest. */
  readonly bins?: readonly number[];
  /** The commonest values, each with how often it is among `counted` rows. */
  readonly top?: readonly (readonly [string, number])[];
  readonly distinct?: number;
  /** Fewer than `rows` where they are a sample. */
  readonly counted?: number;
}

export const TESTS = [
  'is',
  'is-not',
  '<',
  '<=',
  '>',
  '>=',
  'between',
  'contains',
  'lacks',
  'starts',
  'ends',
  'missing',
  'present',
] as const;

export interface Filter {
  readonly column: string;
  readonly test: (typeof TESTS)[number];
  /** As they were typed. `is` and `is-not` take several, and `between` takes two. */
  readonly values: readonly string[];
}

export interface Sort {
  readonly column: string;
  readonly descending: boolean;
}

/** What the person has made of a table. */
export interface View {
  readonly filters: readonly Filter[];
  readonly search: string;
  /** Ties keep their order, and missing values come last. */
  readonly sort: Sort | null;
  readonly hidden: readonly string[];
  readonly pinned: readonly string[];
}

/** The part of a view that is wanted. */
export interface Window {
  readonly firstRow: number;
  readonly rows: number;
  readonly firstColumn: number;
  readonly columns: number;
  /** Positions in the whole table. They come whatever the filters say. */
  readonly pinnedRows: readonly number[];
  /** No text is cut short. */
  readonly whole: boolean;
  /** Where each column takes time to read, these will do for now. With none, the first few will. */
  readonly inView?: readonly string[];
}
