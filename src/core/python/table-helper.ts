// The helper's code for tables. Most kernels never need it, so it is sent with the first question.

import type { CellKernel } from '../kernel.ts';
import type { Clause } from '../tables/clauses.ts';
import type { CodeColumn, ValueOrigin } from '../tables/origin.ts';
import type { ColumnHead, ColumnSummary, TablePage, View, Window } from '../tables/table.ts';
import { askHelper } from './helper.ts';

const SOURCES = import.meta.glob<string>(['./tables/*.py'], {
  base: './helper',
  query: '?raw',
  import: 'default',
  eager: true,
});

/** A variable; the `nth` of `among` outputs of a cell's run that have this plain text; or the rows that went. */
export type Place =
  | { readonly name: string }
  | { readonly cellId: string; readonly count: number | null; readonly text: string; nth: number; among: number }
  | { readonly before: string; readonly after: string };

interface Asked {
  readonly place: Place;
  readonly version: string;
}

type Filtered = Asked & { readonly clauses: readonly Clause[] };

/** In place of its answer, each may give a sentence that says why there is none. */
export interface TableMethods {
  /** For each name, a short text, and whether the value is a table. */
  'tables.previews.previews'(request: { readonly names: readonly string[] }): readonly (readonly [string, boolean])[];
  'tables.answers.heads'(request: Asked & { readonly keys: readonly string[] | null }): ColumnHead[] | string;
  'tables.answers.page'(request: Filtered & { readonly view: View; readonly window: Window }): TablePage | string;
  'tables.answers.summary'(request: Filtered & { readonly column: string }): ColumnSummary | string;
  /** Only the columns with these keys are read to their end for their kind. */
  'tables.answers.origin'(
    request: Asked & { readonly keys: readonly string[] },
  ): { origin: ValueOrigin; columns: CodeColumn[] } | string;
}

export function askAboutTables<Name extends keyof TableMethods>(
  kernel: Pick<CellKernel, 'evaluate'>,
  method: Name,
  request: Parameters<typeof askHelper<Name>>[2],
): ReturnType<typeof askHelper<Name>> {
  const helper = "__import__('_sayso')";
  const evaluate = async (call: string): Promise<string> =>
    (await kernel.evaluate(`${call} if '_sayso.tables' in ${helper}.sources else ''`)) ||
    kernel.evaluate(`${helper}.add(${JSON.stringify(JSON.stringify(SOURCES))}) or ${call}`);
  return askHelper({ evaluate }, method, request);
}
