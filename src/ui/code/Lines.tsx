// biome-ignore-all lint/suspicious/noArrayIndexKey: lines and spans have no identity but their place

import { type CSSProperties, type ReactNode, useState } from 'react';
import { whenNearView } from '../listening.ts';
import { mergeRows, type Row } from './diff-rows.ts';
import { Visible } from './Visible.tsx';

const TAGS = { same: 'span', removed: 'del', added: 'ins' } as const;
const MOST_AT_ONCE = 1000;
const BLOCK_LINES = 100;

/** Every line is in the page, for search and for screen readers. Of long code, only what is near the view is laid out. */
export function Lines({
  rows,
  outOf = rows.length,
}: {
  readonly rows: readonly Row[];
  readonly outOf?: number;
}): ReactNode {
  if (outOf <= MOST_AT_ONCE) return rows.map((row, index) => <Line key={index} {...row} />);
  return Array.from({ length: Math.ceil(rows.length / BLOCK_LINES) }, (_, index) => (
    <Block key={index} rows={rows.slice(index * BLOCK_LINES, (index + 1) * BLOCK_LINES)} />
  ));
}

/** Its lines get their numbers and colours when it first comes near the view. */
function Block({ rows }: { readonly rows: readonly Row[] }): ReactNode {
  const [approached, setApproached] = useState(false);
  const watch = (block: HTMLElement) => whenNearView(block, () => setApproached(true));
  return (
    <span ref={watch} className="code-block" style={{ '--lines': rows.length } as CSSProperties}>
      <Lines rows={approached ? rows : mergeRows(rows)} />
    </span>
  );
}

function Line({ kind, number, spans }: Row): ReactNode {
  const Tag = TAGS[kind];
  return (
    <Tag className="code-line" data-number={number}>
      {spans.map(({ text, classes }, index) => (
        <span key={index} className={classes || undefined}>
          <Visible text={text} />
        </span>
      ))}
      {'\n'}
    </Tag>
  );
}
