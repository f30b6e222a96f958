import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import type { Drawing, FromFrame } from '../../../protocol/frame.ts';
import { runsOwnScript } from '../../../ui/outputs/drawings.ts';
import { type DrawnProps, useOutputHost } from '../../../ui/outputs/host.ts';
import { useConnection } from '../../connection.ts';
import { useNotebook } from '../state/notebook.ts';
import { preambleOf } from '../state/preamble.ts';
import { markActive } from '../state/selection.ts';
import { reply } from './answers.ts';
import { cameByPointer, leaveFrame, whenFocused } from './frame-focus.ts';
import { linkFrame, type Post, withinBounds } from './frame-link.ts';
import { useLoans } from './loans.tsx';
import { PanelLinks } from './panel-links.ts';
import type { WidgetView } from './widget-view.ts';

/** So that an output which scrolls back into view has its height before it is drawn again. */
export const heights = new WeakMap<object, number>();

const FIRST_HEIGHTS: Partial<Record<Drawing['kind'], number>> = { plotly: 450, vega: 340, pdf: 300, 'large-html': 600 };
const TITLES: Partial<Record<Drawing['kind'], string>> = {
  plotly: 'Figure',
  vega: 'Figure',
  pdf: 'PDF',
  'large-html': 'Large output',
};

interface FrameProps extends DrawnProps {
  readonly sealed: boolean;
  readonly widget?: WidgetView;
  onBlocked?(host: string): void;
}

/** Give it another key for another `sealed` or `widget`. */
export function Frame({ drawing, identity, live, sealed, widget, onBlocked }: FrameProps): ReactNode {
  const notebook = useNotebook();
  const { resolveImage } = useOutputHost();
  const iframe = useRef<HTMLIFrameElement>(null);
  const [link, setLink] = useState<{ post: Post }>();
  const [height, setHeight] = useState(heights.get(identity) ?? FIRST_HEIGHTS[drawing.kind] ?? 0);
  const [state, setState] = useState<'loading' | 'drawn' | 'failed'>('loading');
  const [isCutOff, setCutOff] = useState(false);
  const panels = useRef<PanelLinks>(undefined);
  const cellId = () => iframe.current?.closest<HTMLElement>('[data-cell-id]')?.dataset.cellId ?? '';
  const loans = useLoans({ identity, live, cellId, hasFailed: state === 'failed', restart });

  function restart(): void {
    setState('loading');
    setCutOff(false);
    iframe.current?.setAttribute('src', iframe.current.src);
  }

  const received = useEffectEvent((message: FromFrame, post: Post): void => {
    if (message.type === 'size') {
      heights.set(identity, withinBounds(message.height));
      setHeight(withinBounds(message.height));
    } else if (message.type === 'drawn' || message.type === 'failed') {
      setState(message.type);
    } else if (message.type === 'blocked') {
      onBlocked?.(URL.parse(message.address)?.host ?? 'elsewhere');
    } else if (message.type === 'ask') {
      const preamble = () => preambleOf(notebook.state);
      const lines = sealed ? {} : { widget, panels: panels.current, lend: loans.lend, preamble };
      reply({ path: notebook.path, drawing, live: loans.isAllLive(), resolveImage, ...lines }, message, post);
    } else if (iframe.current && (message.type === 'enter' || message.type === 'leave')) {
      // No key is passed on: a frame could make one up, and keys run cells and answer cards.
      const cell = iframe.current.closest('[data-cell-id], .nb-scratch') as HTMLElement;
      whenFocused(iframe.current, () => {
        if (message.type === 'leave') leaveFrame(cell);
        else if (cameByPointer() && cell.dataset.cellId) markActive(notebook, cell.dataset.cellId);
      });
    }
  });
  useLayoutEffect(
    () => linkFrame(iframe.current as HTMLIFrameElement, sealed, { ready: (post) => setLink({ post }), received }),
    [sealed],
  );
  useEffect(() => {
    const made = link && new PanelLinks(notebook.path, link.post, () => setCutOff(true));
    panels.current = made;
    return () => made?.close();
  }, [link, notebook.path]);
  // What Python changed while there was no connection comes with a new start.
  const reconnected = useEffectEvent(() => panels.current?.isInUse && restart());
  useEffect(() => useConnection.subscribe((now, before) => now.welcome !== before.welcome && reconnected()), []);
  useEffect(() => link && widget?.listen((events) => link.post({ type: 'widgets', events })), [link, widget]);
  useEffect(() => link?.post({ type: 'draw', drawing }), [link, drawing]);

  const scripted = runsOwnScript(drawing);
  return (
    <div>
      <figure
        className="nb-frame"
        data-scripted={scripted}
        data-empty={height === 0}
        data-drawing={state}
        aria-busy={state === 'loading'}
      >
        {scripted && <figcaption>Interactive output</figcaption>}
        <iframe ref={iframe} title={TITLES[drawing.kind] ?? 'Interactive output'} style={{ height }} />
      </figure>
      {loans.offer}
      {isCutOff && <p className="nb-aside">This output no longer follows Python. Run the cell to connect it again.</p>}
    </div>
  );
}
