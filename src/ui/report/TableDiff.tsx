// biome-ignore-all lint/suspicious/noArrayIndexKey: rows and columns have no identity but their place
import { UnfoldVertical } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { counted } from '../../core/text.ts';
import { Visible } from '../code/index.ts';
import { type Grid, type GridCell, joinGrids, type Line, withoutTheSame } from './grid.ts';

/** With no more than this, a cell's two values fit on one line. */
const ROOMY_COLUMNS = 3;

interface TableDiffProps {
  /** With only one of the two, nothing is marked. */
  readonly before: Grid | undefined;
  readonly after: Grid;
}

export function TableDiff({ before, after }: TableDiffProps): ReactNode {
  const joined = useMemo(() => joinGrids(before ?? after, after), [before, after]);
  const [whole, setWhole] = useState(false);
  const { rows, columns } = whole ? joined : withoutTheSame(joined);
  const left = [
    [joined.rows.length - rows.length, 'row'],
    [joined.columns.length - columns.length, 'column'],
  ] as const;
  const folded = left.flatMap(([count, noun]) => (count > 0 ? counted(count, `more ${noun}`) : [])).join(' and ');
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it */}
      <div className="report-table" tabIndex={0}>
        <table data-roomy={columns.length <= ROOMY_COLUMNS}>
          <thead>
            <tr>
              <td />
              {columns.map((column, index) => (
                <th key={index} scope="col" data-change={changeOf(column)} data-label={column.isLabel}>
                  <Marked change={changeOf(column)} text={column.name} />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, place) => (
              <tr key={place} data-change={changeOf(row)}>
                <td className="report-sign">{{ removed: '−', added: '+', none: '' }[changeOf(row) ?? 'none']}</td>
                {columns.map((column, index) => (
                  <td key={index} data-change={changeOf(column)} data-label={column.isLabel}>
                    <Value
                      cell={row.cells[joined.columns.indexOf(column)]}
                      change={changeOf(row) ?? changeOf(column)}
                    />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {folded && (
        <button type="button" className="diff-fold row pale" onClick={() => setWhole(true)}>
          <UnfoldVertical />
          Show {folded}
        </button>
      )}
      {joined.isReordered && <p className="report-aside">The order has changed.</p>}
    </>
  );
}

type Change = 'added' | 'removed' | undefined;

function changeOf({ before, after }: Line): Change {
  if (before === undefined) return 'added';
  return after === undefined ? 'removed' : undefined;
}

function Value({ cell, change }: { readonly cell: GridCell | undefined; readonly change: Change }): ReactNode {
  const { before, after, differs } = cell ?? {};
  if (!differs) return <Marked change={change} text={after ?? before ?? ''} />;
  return (
    <span className="report-differs">
      <Marked change="removed" text={before ?? ''} /> <Marked change="added" text={after ?? ''} />
    </span>
  );
}

function Marked({ change, text }: { readonly change: Change; readonly text: string }): ReactNode {
  const Tag = change ? ({ added: 'ins', removed: 'del' } as const)[change] : 'span';
  return (
    <Tag>
      <Visible text={text} />
    </Tag>
  );
}
