import { type ReactNode, useMemo, useState } from 'react';
import { newId } from '../../../core/text.ts';
import { runsOwnScript } from '../../../ui/outputs/drawings.ts';
import { type DrawnProps, useOutputHost } from '../../../ui/outputs/host.ts';
import { addressOfFile } from './answers.ts';
import { Frame } from './Frame.tsx';
import { Offer, useTrust } from './Offer.tsx';
import { WidgetOutput } from './WidgetOutput.tsx';

/**
 * Decides what an output's frame may do. One that ran here may do all that its code could. Of a saved one, data is
 * drawn with no way to the network, and script waits. A click lifts either.
 */
export function Drawn(props: DrawnProps): ReactNode {
  const { drawing, identity, live, still } = props;
  const [clicked, trust] = useTrust(identity);
  const [blocked, setBlocked] = useState<{ identity: object; host: string }>();
  // A script gets a fresh frame each time, also where it is the same script.
  // biome-ignore lint/correctness/useExhaustiveDependencies: it is to change with the output
  const runId = useMemo(newId, [identity]);
  const isTrusted = live || clicked;
  if (drawing.kind === 'widget') return <WidgetOutput key={drawing.source} {...props} />;
  if (runsOwnScript(drawing)) {
    if (isTrusted) return <Frame key={runId} {...props} sealed={false} />;
    return (
      <div>
        {still}
        <Offer label="Show interactive output" onTaken={trust} />
      </div>
    );
  }
  const mayFetch = drawing.kind === 'plotly' || drawing.kind === 'vega';
  const sealed = !(isTrusted && mayFetch);
  const onBlocked = (host: string) => setBlocked({ identity, host });
  return (
    <div>
      <Frame key={`${drawing.kind} ${sealed}`} {...props} sealed={sealed} onBlocked={onBlocked} />
      {sealed && mayFetch && blocked?.identity === identity && (
        <Offer label="Load from the web" onTaken={trust}>
          This figure asks for something from {blocked.host}.
        </Offer>
      )}
      {drawing.kind === 'pdf' && <PdfLink drawing={drawing} />}
    </div>
  );
}

function PdfLink({ drawing }: Pick<DrawnProps, 'drawing'>): ReactNode {
  const { resolveImage } = useOutputHost();
  const name = /[^/]+\.pdf$/i.exec(drawing.source)?.[0] ?? 'output.pdf';
  return (
    <a className="link nb-aside" href={addressOfFile(drawing, resolveImage)} download={name}>
      Download PDF
    </a>
  );
}
