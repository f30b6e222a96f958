// biome-ignore-all lint/suspicious/noArrayIndexKey: a bar has no identity but its place
import './summary.css';
import { type ReactNode, useCallback, useState } from 'react';
import type { ColumnSummary, TableColumn } from '../../../core/tables/table.ts';
import { inDigits } from '../../../core/text.ts';
import { useSummary } from './use-summary.ts';
import { briefly, share } from './wording.ts';

/** Under a column's name. It has its size before it has its figures, which are asked for once it is in view. */
export function Summary({ column }: { readonly column: TableColumn }): ReactNode {
  const [inView, setInView] = useState(false);
  const watch = useCallback((element: HTMLElement | null) => {
    if (!element) return undefined;
    const observer = new IntersectionObserver((entries) => setInView(entries.at(-1)?.isIntersecting === true));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  const summary = useSummary(column.key, inView);
  return (
    <div ref={watch} className="table-summary" data-kind={column.kind} aria-busy={summary === undefined}>
      {summary?.bins && <Histogram bins={summary.bins} />}
      {summary?.range && (
        <p title={`From ${summary.range[0]} to ${summary.range[1]}`}>
          <span className="truncate">{briefly(summary.range[0], column)}</span>
          <span className="visually-hidden"> to </span>
          <span className="truncate">{briefly(summary.range[1], column)}</span>
        </p>
      )}
      {summary?.top && <TopValues {...summary} />}
      {summary && summary.rows > 0 && (
        <p
          className="table-missing"
          data-some={summary.missing > 0}
          title={`${share(summary.missing, summary.rows)} of the rows`}
        >
          {summary.missing === 0 ? 'none' : inDigits(summary.missing)} missing
        </p>
      )}
    </div>
  );
}

export function Histogram({ bins }: { readonly bins: readonly number[] }): ReactNode {
  const most = Math.max(...bins);
  return (
    <div className="table-histogram" role="img" aria-label={`Histogram: ${bins.join(', ')}`}>
      {bins.map((count, at) => (
        <span key={at} title={inDigits(count)}>
          <span style={{ height: count && `max(1px, ${(100 * count) / most}%)` }} />
        </span>
      ))}
    </div>
  );
}

export function wordDistinct({ distinct = 0, counted = 0, rows }: ColumnSummary): string {
  return `${inDigits(distinct)} distinct${counted < rows ? ` in a sample of ${inDigits(counted)}` : ''}`;
}

function TopValues(summary: ColumnSummary): ReactNode {
  const { top = [], counted = 1, distinct = 0 } = summary;
  // Among many rare values, the commonest tell less than their number does.
  const repeated = top.filter(([, count]) => count > 1 && count >= counted / 100).slice(0, 2);
  const howMany = top[0]?.[1] === 1 ? 'all' : inDigits(distinct);
  return (
    <div title={wordDistinct(summary)}>
      {repeated.map(([value, count]) => (
        <p key={value} className="table-top" style={{ backgroundSize: `${(100 * count) / counted}% 100%` }}>
          <span className="truncate">{value || '“”'}</span>
          <span>{share(count, counted)}</span>
        </p>
      ))}
      {repeated.length === 0 && <p>{howMany} distinct</p>}
      {repeated.length === 0 && counted < summary.rows && <p>in a sample</p>}
    </div>
  );
}
