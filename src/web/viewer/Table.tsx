// biome-ignore-all lint/suspicious/noArrayIndexKey: names can repeat, so a row or a column has no identity but its place
import './table.css';
import { ArrowDown, ArrowUp } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { PAGE_COLUMNS, PAGE_ROWS, type TableColumn, type TablePage } from '../../protocol/table.ts';
import type { TableQuery } from '../../protocol/workspace.ts';
import { Pager } from './Pager.tsx';

export const FIRST_PAGE: TableQuery = { firstRow: 0, firstColumn: 0, sort: null };

interface TableProps {
  readonly name: string;
  readonly page: TablePage;
  readonly query: TableQuery;
  onQuery(query: TableQuery): void;
  /** The page is not yet the one that the query asks for. */
  readonly waiting?: boolean;
  /** Goes at the end of the foot. */
  readonly children?: ReactNode;
}

/** One page of a table of any size. A click on a header sorts up, then down, then not at all. */
export function Table({ name, page, query, onQuery, waiting, children }: TableProps): ReactNode {
  const { index, columns, firstRow, firstColumn } = page;
  const { sort } = query;
  const scroller = useRef<HTMLElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each new page starts at its top
  useEffect(() => void scroller.current?.scrollTo({ top: 0 }), [firstRow, sort]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: and at its left
  useEffect(() => void scroller.current?.scrollTo({ left: 0 }), [firstColumn]);

  const header = (column: TableColumn, number: number): ReactNode => {
    const sorted = sort?.column === number ? sort : null;
    const Arrow = sorted?.descending ? ArrowDown : ArrowUp;
    const next = sorted?.descending ? null : { column: number, descending: sorted !== null, id: '' };
    return (
      <th
        key={number}
        scope="col"
        data-numeric={column.numeric}
        aria-sort={sorted ? (sorted.descending ? 'descending' : 'ascending') : undefined}
      >
        <button type="button" data-repeats onClick={() => onQuery({ ...query, firstRow: 0, sort: next })}>
          {column.names.map((text, level) => (
            <span key={level} className="truncate">
              {text || <span className="visually-hidden">{number < index.length ? 'Row' : 'Values'}</span>}
              {sorted && level === column.names.length - 1 && <Arrow />}
            </span>
          ))}
          {column.dtype && number >= index.length && <small className="truncate">{column.dtype}</small>}
        </button>
      </th>
    );
  };
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <section ref={scroller} className="data-table" aria-label={`Table of ${name}`} aria-busy={waiting} tabIndex={0}>
        <table>
          <thead>
            <tr>
              {index.map(header)}
              {columns.map((column, offset) => header(column, index.length + firstColumn + offset))}
              <td />
            </tr>
          </thead>
          <tbody>
            {index[0]?.cells.map((_, row) => (
              <tr key={row}>
                {index.map((column, level) => (
                  <Cell key={level} as="th" column={column} row={row} />
                ))}
                {columns.map((column, offset) => (
                  <Cell key={offset} as="td" column={column} row={row} />
                ))}
                <td />
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      <div className="viewer-foot">
        <Pager
          noun="row"
          first={firstRow}
          size={PAGE_ROWS}
          count={page.rowCount}
          onGo={(firstRow) => onQuery({ ...query, firstRow })}
        />
        <Pager
          noun="column"
          first={firstColumn}
          size={PAGE_COLUMNS}
          count={page.columnCount}
          onGo={(firstColumn) => onQuery({ ...query, firstColumn })}
        />
        {children}
      </div>
    </>
  );
}

const FITS = 36;

function Cell({ as: Tag, column, row }: { as: 'th' | 'td'; column: TableColumn; row: number }): ReactNode {
  const cell = column.cells[row] ?? '';
  const text = typeof cell === 'string' ? cell : cell.missing;
  return (
    <Tag data-numeric={column.numeric} data-missing={text !== cell} title={text.length > FITS ? text : undefined}>
      {text}
    </Tag>
  );
}
