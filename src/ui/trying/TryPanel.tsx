// biome-ignore-all lint/a11y/useSemanticElements: a fieldset is for the fields of a form

import './trying.css';
import '../report/index.ts';
import { FlaskConical, LoaderCircle, X } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import type { TryView } from '../../protocol/tries.ts';
import { Worded } from '../card/Name.tsx';
import { Button, IconButton, markMore } from '../controls/index.ts';
import { RunReport } from '../report/RunReport.tsx';
import { headlineOfTry, isGoing, wordLeftOut, wordTry } from './wording.ts';

const MOST_LEFT_OUT = 3;

interface TryPanelProps {
  /** Absent until there is a try. */
  readonly view: TryView | undefined;
  /** False while none can be started. */
  readonly ready: boolean;
  /** The same result is in view elsewhere, so here it starts folded. */
  readonly isRepeated?: boolean;
  /** With the costly cells to add. */
  onTry(added: readonly string[]): void;
  onClose(tryId: string): void;
  /** What goes under a try that is over. */
  readonly children?: ReactNode;
}

/** The way to a try, then its progress, then what came of it. It needs a `ReportHost`. */
export function TryPanel({ view, ready, isRepeated, onTry, onClose, children }: TryPanelProps): ReactNode {
  const panel = useRef<HTMLDivElement>(null);
  const going = view !== undefined && isGoing(view);
  const over = going ? undefined : view;
  const leftOut = over?.leftOut ?? [];
  const press = (act: () => void) => (): void => {
    // The button is about to go, and the keyboard would be left nowhere.
    panel.current?.focus({ preventScroll: true });
    act();
  };
  const start = (...more: string[]) => ({
    disabled: !ready,
    onClick: press(() => onTry([...(view?.added ?? []), ...more])),
  });
  const Icon = going ? LoaderCircle : FlaskConical;
  return (
    <div
      ref={panel}
      role="group"
      aria-label="Try"
      className="try"
      tabIndex={-1}
      data-status={view?.state.status}
      data-overtaken={view?.overtakenBy}
    >
      <div className="try-head">
        {view ? (
          <Icon className={going ? 'spin' : undefined} />
        ) : (
          <Button small icon={Icon} {...start()}>
            Try it
          </Button>
        )}
        <p aria-live="polite">{view ? <Worded phrase={wordTry(view)} /> : 'See the result first. Nothing changes.'}</p>
        {going && (
          <Button small variant="quiet" onClick={press(() => onClose(view.id))}>
            Cancel
          </Button>
        )}
        {(over?.overtakenBy || over?.state.status === 'failed') && (
          <Button small {...start()}>
            Try again
          </Button>
        )}
        {over?.cellId && <IconButton small icon={X} label="Close the try" onClick={() => onClose(over.id)} />}
      </div>
      {over?.report && (
        <div className="try-result" ref={markMore}>
          <RunReport
            id={`${over.id}/${isRepeated}`}
            summary={over.report}
            headline={headlineOfTry(over.report)}
            startsOpen={!isRepeated}
          />
        </div>
      )}
      {leftOut.slice(0, MOST_LEFT_OUT).map((cell) => (
        <p key={cell.cellId} className="try-left-out">
          <Worded phrase={wordLeftOut(cell)} />{' '}
          <button type="button" className="link" {...start(cell.cellId)}>
            Add it
          </button>
        </p>
      ))}
      {leftOut.length > MOST_LEFT_OUT && <p className="try-left-out">And {leftOut.length - MOST_LEFT_OUT} more.</p>}
      {over && children}
    </div>
  );
}
