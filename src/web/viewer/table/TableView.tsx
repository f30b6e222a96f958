import './table.css';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import type { FileFacts, Filter } from '../../../core/tables/table.ts';
import { inDigits } from '../../../core/text.ts';
import type { TableSource } from '../../../protocol/table.ts';
import { Button } from '../../../ui/controls/index.ts';
import { useAnswer } from '../../panels/use-answer.ts';
import type { Viewed } from '../store.ts';
import { FilterDialog } from './FilterDialog.tsx';
import { Grid } from './Grid.tsx';
import { Pager } from './Pager.tsx';
import { changeTable, type OpenTable, PAGE_COLUMNS, PAGE_ROWS, TableContext, UNTOUCHED } from './state.ts';
import { Toolbar } from './Toolbar.tsx';

interface TableViewProps {
  readonly viewed: Viewed;
  readonly name: string;
  readonly source: TableSource;
  /** Differs whenever the values may have. With null, nothing can be asked just now. */
  readonly version: string | null;
  /** What shows until there is a page. */
  readonly standIn: ReactNode;
  /** Goes at the end of the foot, or after a failure's message. */
  foot?(facts: FileFacts | undefined, failure?: string): ReactNode;
}

/** One page of a table of any size, wherever that is. */
export function TableView({ viewed, name, source, version, standIn, foot }: TableViewProps): ReactNode {
  const state = viewed.table ?? UNTOUCHED;
  const { filters, search, sort, hidden, pinned, firstRow, firstColumn, pinnedRows } = state;
  const change: OpenTable['change'] = (changed) => changeTable(viewed.id, changed);
  const [editing, setEditing] = useState<{ column: string; filter?: Filter }>();
  const [hasGlanced, setHasGlanced] = useState(false);
  const isPlain = filters.length === 0 && !search && !sort && firstRow === 0;
  const view = { filters, search, sort, hidden, pinned };
  const part = { firstRow, rows: PAGE_ROWS, firstColumn, columns: PAGE_COLUMNS, pinnedRows, whole: false };
  const question = JSON.stringify([source, version, view, part]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: they are looked up once for each question
  const window = { ...part, inView: useMemo(columnsInView, [question]) };
  const params = version === null ? null : { source, version, view, window, glance: isPlain && !hasGlanced };
  const first = useAnswer('table.page', params);
  const { asked, waiting } = first;
  // The columns in view come first. The others are asked for apart, so that the next sort doesn't wait for them.
  const ofAll = first.value?.isPartial && asked ? { ...asked, window: { ...asked.window, inView: undefined } } : null;
  const rest = useAnswer('table.page', ofAll);
  const { value: page, failure } = ofAll && !rest.waiting ? rest : first;
  const unsorted = useAnswer(
    'table.page',
    failure && sort && params ? { ...params, view: { ...view, sort: null } } : null,
  );
  const isGlance = page?.file?.isGlance === true;
  useEffect(() => setHasGlanced((had) => had || isGlance), [isGlance]);
  const isPartial = page?.isPartial === true;

  const table: OpenTable | undefined = page &&
    asked && {
      state,
      change,
      request: { source: asked.source, version: asked.version, view: asked.view },
      page,
      waiting: waiting || version === null || isGlance || isPartial,
      editFilter: (column, filter) => setEditing({ column, filter }),
    };
  if (!table && !failure) return standIn;
  return (
    <TableContext value={table ?? null}>
      {(table || !isPlain) && <Toolbar name={name} state={state} change={change} table={table} />}
      {page?.file?.notices.map((text) => (
        <p key={text} className="viewer-notice">
          {text}
        </p>
      ))}
      {table ? (
        <>
          <Grid name={name} isStale={table.waiting && !(isGlance && isPlain) && !(isPartial && !waiting)} />
          <div className="viewer-foot">
            {isGlance ? <span>Reading the rest…</span> : <Pagers {...table} />}
            {foot?.(table.page.file)}
          </div>
          {editing && <FilterDialog {...editing} onClose={() => setEditing(undefined)} />}
        </>
      ) : (
        <div className="panel-note table-failure" role="alert">
          <p>{failure}</p>
          {sort && unsorted.value && !unsorted.waiting && (
            <Button small onClick={() => change({ sort: null })}>
              Undo the sorting
            </Button>
          )}
          {foot?.(undefined, failure)}
        </div>
      )}
    </TableContext>
  );
}

function columnsInView(): string[] {
  const { left = 0, right = 0 } = document.querySelector('.data-table')?.getBoundingClientRect() ?? {};
  return [...document.querySelectorAll<HTMLElement>('.data-table [data-key]')].flatMap((header) => {
    const own = header.getBoundingClientRect();
    return own.right > left && own.left < right ? (header.dataset.key ?? []) : [];
  });
}

function Pagers({ page, change }: OpenTable): ReactNode {
  const { firstRow, rowCount, totalRows, firstColumn, columnCount } = page;
  // The pinned columns are on each page, so they count only where there is just one.
  const columns =
    columnCount > PAGE_COLUMNS
      ? { size: PAGE_COLUMNS, count: columnCount }
      : { size: page.columns.length, count: page.columns.length };
  return (
    <>
      <Pager noun="row" first={firstRow} size={PAGE_ROWS} count={rowCount} onGo={(to) => change({ firstRow: to })} />
      {rowCount < totalRows && <span>filtered from {inDigits(totalRows)}</span>}
      <Pager noun="column" first={firstColumn} {...columns} onGo={(to) => change({ firstColumn: to })} />
    </>
  );
}
