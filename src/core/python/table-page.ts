// One page of a table, as helper/tables.py gives it.

/** A cell with no value, and the library's word for that, such as `NaN`. */
export interface Missing {
  readonly missing: string;
}

export interface TableColumn {
  /** One for each level of the header. */
  readonly names: readonly string[];
  readonly dtype: string;
  readonly numeric: boolean;
  readonly cells: readonly (string | Missing)[];
}

export interface TablePage {
  readonly rowCount: number;
  readonly columnCount: number;
  /** As was asked, unless the table has shrunk since. */
  readonly firstRow: number;
  readonly firstColumn: number;
  readonly index: readonly TableColumn[];
  readonly columns: readonly TableColumn[];
}
