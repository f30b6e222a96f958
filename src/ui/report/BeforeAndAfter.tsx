// biome-ignore-all lint/suspicious/noArrayIndexKey: outputs have no identity but their place
import { type ReactNode, useEffect, useState } from 'react';
import { messageOf } from '../../core/errors.ts';
import type { SummaryRow } from '../../core/report/summary.ts';
import { counted } from '../../core/text.ts';
import { Diff, Visible } from '../code/index.ts';
import { onDemand } from '../lazy-module.tsx';
import { startOf } from '../outputs/text.ts';
import { Figure } from './Figure.tsx';
import { useReportHost } from './host.ts';
import { type Pair, pairsOf } from './pieces.ts';
import { TableDiff } from './TableDiff.tsx';

const MathText = onDemand(async () => (await import('../markdown/MathText.tsx')).MathText);

const MOST_PAIRS = 12;
const MOST_LINES = 200;
const MOST_CHARACTERS = 20_000;
const CONTEXT_LINES = 3;

interface BeforeAndAfterProps {
  readonly row: SummaryRow;
  /** The first line of the cell's error has been said above. */
  readonly omitsError: boolean;
  onEnlarge?(): void;
}

/** What differs in one cell's outputs. */
export function BeforeAndAfter({ row, omitsError, onEnlarge }: BeforeAndAfterProps): ReactNode {
  const pairs = usePairs(row);
  if (pairs === undefined)
    return (
      <p className="report-aside" aria-busy="true">
        Loading…
      </p>
    );
  if (typeof pairs === 'string') return <p className="report-aside">{pairs}</p>;
  if (pairs.length === 0) return <p className="report-aside">Only its layout or its styles differ.</p>;
  const shown = omitsError ? pairs.flatMap(withoutErrorsFirstLine) : pairs;
  const isNew = row.output?.change === 'new';
  return (
    <>
      {shown.slice(0, MOST_PAIRS).map((pair, index) => (
        <div key={index} className="report-pair">
          <PairView pair={pair} isNew={isNew} onEnlarge={onEnlarge} />
        </div>
      ))}
      {shown.length > MOST_PAIRS && (
        <p className="report-aside">And {counted(shown.length - MOST_PAIRS, 'more output')}.</p>
      )}
    </>
  );
}

function withoutErrorsFirstLine(pair: Pair): Pair[] {
  if (pair.kind !== 'error' || !pair.after) return [pair];
  const text = pair.after.text.replace(/^.*\s*/, '');
  return text ? [{ kind: 'error', after: { kind: 'error', text } }] : [];
}

/** Or why there are none. */
function usePairs({ kept }: SummaryRow): readonly Pair[] | string | undefined {
  const { readOutputs } = useReportHost();
  const { before, after } = kept ?? {};
  const [pairs, setPairs] = useState<readonly Pair[] | string>();
  useEffect(() => {
    if (!before || !after) return;
    let isWanted = true;
    void Promise.all([readOutputs(before), readOutputs(after)])
      .then(([earlier, later]) => (earlier && later ? pairsOf(earlier, later) : 'These outputs are no longer kept.'))
      .catch(messageOf)
      .then((outcome) => isWanted && setPairs(outcome));
    return () => {
      isWanted = false;
    };
  }, [readOutputs, before, after]);
  return kept ? pairs : 'These outputs were too large to keep.';
}

function PairView({ pair, isNew, onEnlarge }: { pair: Pair; isNew: boolean; onEnlarge?(): void }): ReactNode {
  switch (pair.kind) {
    case 'text':
      return <TextDiff before={pair.before?.text ?? ''} after={pair.after?.text ?? ''} isNew={isNew} />;
    case 'formula':
      return (
        <div className="report-formulas">
          {pair.before && <Formula text={pair.before.text} caption={pair.after ? 'Before' : 'Gone'} />}
          {pair.after && <Formula text={pair.after.text} caption={pair.before ? 'After' : 'New'} />}
        </div>
      );
    case 'error':
      if (!pair.after) return <TextDiff before={pair.before?.text ?? ''} after="" isNew={false} />;
      return (
        <pre className="code report-error">
          <Visible text={startOf(pair.after.text, 8, 1500)} />
        </pre>
      );
    case 'table': {
      const { before, after } = pair;
      const grid = after?.grid ?? (before && { ...before.grid, rows: [] });
      return grid && <TableDiff before={before?.grid} after={grid} />;
    }
    case 'figure':
      return (
        <div className="report-figures">
          {pair.before && <Figure piece={pair.before} caption={pair.after ? 'Before' : 'Gone'} onEnlarge={onEnlarge} />}
          {pair.after && <Figure piece={pair.after} caption={pair.before ? 'After' : 'New'} onEnlarge={onEnlarge} />}
        </div>
      );
  }
}

function Formula({ text, caption }: { text: string; caption: string }): ReactNode {
  return (
    <figure>
      <figcaption>{caption}</figcaption>
      <MathText text={startOf(text, MOST_LINES, MOST_CHARACTERS)} preamble="" />
    </figure>
  );
}

function TextDiff({ before, after, isNew }: { before: string; after: string; isNew: boolean }): ReactNode {
  const [earlier, later] = fromFirstDifference(before, after).map((text) => startOf(text, MOST_LINES, MOST_CHARACTERS));
  const isCut = earlier !== before || later !== after;
  return (
    <>
      {isNew ? (
        <pre className="code">
          <Visible text={later ?? ''} />
        </pre>
      ) : (
        <Diff before={earlier ?? ''} after={later ?? ''} />
      )}
      {isCut && <p className="report-aside">This is only part of a long text.</p>}
    </>
  );
}

/** Of texts that are too long to show, the part where they begin to differ. */
function fromFirstDifference(before: string, after: string): string[] {
  const texts = [before, after];
  if (texts.every((text) => text === startOf(text, MOST_LINES, MOST_CHARACTERS))) return texts;
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const lead = before
    .slice(Math.max(0, same - 1000), same)
    .split('\n')
    .slice(-CONTEXT_LINES - 1)
    .join('\n');
  return texts.map((text) => text.slice(same - lead.length));
}
