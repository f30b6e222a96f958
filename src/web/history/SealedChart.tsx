import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import type { Drawing } from '../../protocol/frame.ts';
import { logFault } from '../attempt.ts';
import { fetchAsset } from '../notebook/outputs/answers.ts';
import { linkFrame, withinBounds } from '../notebook/outputs/frame-link.ts';

/** A chart is drawn at this width, and scaled down to fit. */
const WIDTH = 560;
const TALLEST = 800;

/** A chart of the history, in a frame that gets nothing but Sayso's own renderers. */
export function SealedChart({ chart }: { readonly chart: Drawing }): ReactNode {
  const iframe = useRef<HTMLIFrameElement>(null);
  const [height, setHeight] = useState(340);
  useLayoutEffect(
    () =>
      linkFrame(iframe.current as HTMLIFrameElement, true, {
        ready: (post) => post({ type: 'draw', drawing: chart }),
        received(message, post) {
          if (message.type === 'size') setHeight(Math.min(withinBounds(message.height), TALLEST));
          if (message.type !== 'ask') return;
          const { id, request } = message;
          void Promise.resolve(request.kind === 'asset' ? fetchAsset(request.url) : null)
            .catch(logFault)
            .then((value) => post({ type: 'answer', id, value: value ?? null }));
        },
      }),
    [chart],
  );
  return (
    <svg viewBox={`0 0 ${WIDTH} ${height}`} role="presentation">
      <foreignObject width={WIDTH} height={height}>
        <iframe ref={iframe} title="Figure" width={WIDTH} height={height} />
      </foreignObject>
    </svg>
  );
}
