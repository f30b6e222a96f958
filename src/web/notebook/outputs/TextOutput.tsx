import { type ReactNode, useMemo, useState } from 'react';
import { VList } from 'virtua';
import type { OutputView } from '../../../protocol/notebook.ts';
import { Ansi } from '../../../ui/code/index.ts';
import { report } from '../../attempt.ts';
import { endOf, overprinted, piecesOf } from './text.ts';
import { fetchText } from './values.tsx';

/** Text up to this size shows whole. Of a longer one only the end does, so that a flood costs no more than a trickle. */
const WHOLE = { lines: 120, length: 20_000 };
const END = { lines: 25, length: 4000 };

interface TextOutputProps {
  readonly text: string;
  readonly stream?: string;
  readonly earlier?: OutputView['earlier'];
}

export function TextOutput({ text, stream, earlier }: TextOutputProps): ReactNode {
  const [all, setAll] = useState<string | null>(null);
  const printed = useMemo(() => overprinted(text).replace(/\n$/, ''), [text]);
  const long = earlier !== undefined || endOf(printed, WHOLE.lines, WHOLE.length).length < printed.length;
  const showAll = (): void => {
    if (earlier) fetchText(earlier.url).then((whole) => setAll(overprinted(whole)), report);
    else setAll(printed);
  };
  return (
    <div data-stream={stream}>
      {long && (
        <p className="nb-aside">
          {all === null && 'This is the end of a long output. '}
          <button type="button" className="link" onClick={all === null ? showAll : () => setAll(null)}>
            {all === null ? 'Show all' : 'Show only the end'}
          </button>
        </p>
      )}
      {long && all !== null ? (
        <LongText text={all} />
      ) : (
        <pre className="nb-text">
          <Ansi text={long ? endOf(printed, END.lines, END.length) : printed} />
        </pre>
      )}
    </div>
  );
}

function LongText({ text }: { readonly text: string }): ReactNode {
  const pieces = useMemo(() => piecesOf(text), [text]);
  return (
    <VList
      data={pieces}
      className="nb-long-text"
      style={{ height: 460 }}
      tabIndex={0}
      role="log"
      aria-label="Whole output"
    >
      {(piece, index) => (
        <pre key={index} className="nb-text">
          <Ansi text={piece} />
        </pre>
      )}
    </VList>
  );
}
