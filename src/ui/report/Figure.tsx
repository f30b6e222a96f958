import { type ReactNode, useEffect, useState } from 'react';
import type { Chart } from '../../core/notebook/charts.ts';
import { imageAddress } from '../outputs/values.ts';
import { useReportHost } from './host.ts';
import type { Piece } from './pieces.ts';

/** Charts are drawn one at a time, since each loads its library anew. */
let drawing: Promise<unknown> = Promise.resolve();

/** Longer than for an agent: no call waits, and on a busy machine the first chart's library is slow to load. */
const DRAWING_MS = 60_000;

interface FigureProps {
  readonly piece: Extract<Piece, { kind: 'figure' }>;
  readonly caption: string;
  onEnlarge?(): void;
}

export function Figure({ piece, caption, onEnlarge }: FigureProps): ReactNode {
  const picture = usePicture(piece.chart);
  const address = piece.address ?? picture;
  const image = address ? <img src={address} alt={`The figure: ${caption.toLowerCase()}`} /> : undefined;
  return (
    <figure>
      <figcaption>{caption}</figcaption>
      {image && onEnlarge ? (
        <button type="button" className="report-enlarge" title="Enlarge" onClick={onEnlarge}>
          {image}
        </button>
      ) : (
        (image ?? <p className="small-print">{address === null ? 'Only the notebook can show this.' : 'Drawing…'}</p>)
      )}
    </figure>
  );
}

/** Its address once it is drawn, or null where there will be none. */
function usePicture(chart: Chart | undefined): string | null | undefined {
  const { drawChart } = useReportHost();
  const [drawn, setDrawn] = useState<{ chart: Chart; address: string | null }>();
  useEffect(() => {
    if (!chart) return;
    let isWanted = true;
    drawing = drawing
      .then(() => (isWanted ? drawChart(chart, DRAWING_MS) : null))
      .catch(console.error)
      .then((png) => isWanted && setDrawn({ chart, address: png ? imageAddress('image/png', png) : null }));
    return () => {
      isWanted = false;
    };
  }, [chart, drawChart]);
  if (!chart) return null;
  return drawn?.chart === chart ? drawn.address : undefined;
}
