import { ChevronRight } from 'lucide-react';
import { memo, type ReactNode, type RefObject, useEffect, useLayoutEffect, useRef, useState } from 'react';
import type { CellStatus } from '../../../core/running/types.ts';
import { counted } from '../../../core/text.ts';
import type { OutputView } from '../../../protocol/notebook.ts';
import { change } from '../actions/cells.ts';
import { useNotebook, useNotebookState } from '../state/notebook.ts';
import { ErrorOutput } from './ErrorOutput.tsx';
import { InputPrompt } from './InputPrompt.tsx';
import { RichOutput } from './RichOutput.tsx';
import { TextOutput } from './TextOutput.tsx';
import './outputs.css';

/** A cell that displays thousands of things shows this many, and the rest on request. */
const FIRST_OUTPUTS = 100;

export function Outputs({ cellId, status }: { readonly cellId: string; readonly status: CellStatus }): ReactNode {
  const notebook = useNotebook();
  const outputs = useNotebookState(({ results }) => results.get(cellId)?.outputs) ?? [];
  const folded = useNotebookState(({ cells }) => cells.get(cellId)?.outputFolded);
  const [shown, setShown] = useState(FIRST_OUTPUTS);
  const busy = status.state === 'queued' || status.state === 'running';
  const element = useHeldHeight(busy && !folded);
  // In any other state, the output on show may still be the file's.
  const ranHere = status.lastMs !== undefined && ['fresh', 'error', 'stale'].includes(status.state);
  const fold = (to: boolean) => change(notebook, [{ kind: 'fold', cellId, part: 'output', folded: to }]);
  // The last one is often what matters, such as the error.
  const isShown = (index: number) => index < shown || index === outputs.length - 1;
  const hidden = outputs.length - shown - 1;

  return (
    <div ref={element} className="nb-output-area">
      {outputs.length > 0 && folded && (
        <button type="button" className="nb-folded" aria-label="Unfold the output" onClick={() => fold(false)}>
          <ChevronRight />
          {counted(outputs.length, 'output')}
        </button>
      )}
      {outputs.length > 0 && !folded && (
        <>
          <button
            type="button"
            className="nb-output-fold"
            aria-label="Fold the output"
            title="Fold the output"
            onClick={() => fold(true)}
          />
          <div className="nb-outputs">
            {outputs.map((output, index) =>
              isShown(index) ? (
                // biome-ignore lint/suspicious/noArrayIndexKey: an output has no identity but its place
                <Output key={index} cellId={cellId} output={output} ranHere={ranHere} />
              ) : (
                index === shown && (
                  <button key="more" type="button" className="link nb-aside" onClick={() => setShown(shown * 4)}>
                    Show more of {counted(hidden, 'other output')}
                  </button>
                )
              ),
            )}
          </div>
        </>
      )}
      {status.input && <InputPrompt {...status.input} />}
    </div>
  );
}

/** A run starts by clearing the output. Holding its height until the end keeps the cells below from jumping. */
function useHeldHeight(hold: boolean): RefObject<HTMLDivElement | null> {
  const element = useRef<HTMLDivElement>(null);
  const height = useRef(0);
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      height.current = entry?.contentRect.height ?? 0;
    });
    observer.observe(element.current as HTMLElement);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (element.current) element.current.style.minHeight = hold ? `${height.current}px` : '';
  }, [hold]);
  return element;
}

interface OutputProps {
  readonly cellId: string;
  readonly output: OutputView;
  readonly ranHere: boolean;
}

const Output = memo(function Output({ cellId, output, ranHere }: OutputProps): ReactNode {
  switch (output.output_type) {
    case 'stream':
      return <TextOutput text={output.text} stream={output.name} earlier={output.earlier} />;
    case 'error':
      return <ErrorOutput cellId={cellId} error={output} />;
    case 'display_data':
    case 'execute_result':
      return <RichOutput data={output.data} metadata={output.metadata} ranHere={ranHere} />;
    default:
      return <p className="nb-aside">Sayso can’t show this kind of output. It is kept in the file.</p>;
  }
});
