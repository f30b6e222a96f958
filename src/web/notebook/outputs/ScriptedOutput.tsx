import { Play } from 'lucide-react';
import { type ReactNode, useEffect, useReducer, useRef, useState } from 'react';
import type { MimeValue } from '../../../protocol/notebook.ts';
import { Button } from '../../../ui/controls/index.ts';
import { reportingFailure } from './scripted.ts';

const MAX_HEIGHT = 4000;

/** The outputs whose scripts may run, each with the height that it had last. */
const started = new WeakMap<MimeValue, number>();

interface ScriptedOutputProps {
  readonly value: MimeValue;
  readonly html: string;
  /** Code that the person let run made it, as against a file that anyone could have written. */
  readonly ranHere: boolean;
  /** What can be shown without script. */
  readonly still?: ReactNode;
}

export function ScriptedOutput({ value, html, ranHere, still }: ScriptedOutputProps): ReactNode {
  const [, render] = useReducer((count) => count + 1, 0);
  if (ranHere && !started.has(value)) started.set(value, 0);
  if (started.has(value)) return <Frame key={html} value={value} html={html} />;
  const start = (): void => {
    started.set(value, 0);
    render();
  };
  return (
    <div>
      {still}
      <p className="nb-aside nb-scripted-offer">
        <Button small icon={Play} onClick={start}>
          Show interactive output
        </Button>
        Its script runs apart from Sayso, and can use the network.
      </p>
    </div>
  );
}

/** The frame has an opaque origin, so it can reach nothing of the page. The caption tells it from Sayso's own parts. */
function Frame({ value, html }: Pick<ScriptedOutputProps, 'value' | 'html'>): ReactNode {
  const frame = useRef<HTMLIFrameElement>(null);
  const [height, setHeight] = useState(started.get(value));
  useEffect(() => {
    const listen = ({ source, data }: MessageEvent): void => {
      const inside = frame.current?.contentWindow;
      if (!inside || source !== inside) return;
      if (data === 'ready') inside.postMessage(reportingFailure(html), '*');
      if (!Number.isFinite(data?.height)) return;
      started.set(value, Math.min(Math.ceil(data.height), MAX_HEIGHT));
      setHeight(started.get(value));
    };
    addEventListener('message', listen);
    return () => removeEventListener('message', listen);
  }, [value, html]);
  return (
    <figure className="nb-frame" data-empty={!height}>
      <figcaption>Interactive output</figcaption>
      <iframe ref={frame} title="Interactive output" src="/frame" sandbox="allow-scripts" style={{ height }} />
    </figure>
  );
}
