import { CircleAlert, CircleStop, History, LoaderCircle, TextCursorInput } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { Button, Tooltip } from '../../../ui/controls/index.ts';
import { lazyModule } from '../../../ui/lazy-module.tsx';
import { COMMANDS } from '../commands/table.ts';
import { useAfterFirstFrame } from '../state/first-frame.ts';
import { useNotebook, useNotebookState } from '../state/notebook.ts';
import { selectCell } from '../state/selection.ts';
import { stateWord } from '../state/state-word.ts';

const pickUp = lazyModule(() => import('./PickUp.tsx'));

/** What is going on in cells that may be far off screen, with a way to each. */
export function Progress(): ReactNode {
  const notebook = useNotebook();
  const PickUp = useAfterFirstFrame(pickUp)?.PickUp;
  const order = useNotebookState((state) => state.order);
  const statuses = useNotebookState((state) => state.statuses);
  const { running, queued, failed, stopped, stale } = useMemo(() => {
    const having = (...words: string[]) => order.filter((id) => words.includes(stateWord(statuses.get(id))));
    return {
      running: having('running')[0],
      queued: having('queued'),
      failed: having('failed'),
      stopped: having('stopped'),
      stale: having('stale', 'edited'),
    };
  }, [order, statuses]);
  const current = running ?? queued[0];

  if (current) {
    const asking = statuses.get(current)?.input !== undefined;
    return (
      <Tooltip text="Go to the running cell">
        <Button
          small
          variant="quiet"
          className="nb-progress"
          data-tone={asking ? 'asks' : 'busy'}
          onClick={() => selectCell(notebook, current)}
        >
          {asking ? <TextCursorInput /> : <LoaderCircle className="spin" />}
          {asking ? 'Waiting for input' : `${queued.length + (running ? 1 : 0)} to go`}
        </Button>
      </Tooltip>
    );
  }
  const { title, keys, run } = COMMANDS['run-stale'];
  const nextOf = (ids: string[]) => ids[ids.indexOf(notebook.state.active ?? '') + 1] ?? ids[0];
  return (
    <>
      {PickUp && <PickUp />}
      {stale.length > 0 && (
        <Tooltip text={title} keys={keys?.[0]}>
          <Button small variant="quiet" icon={History} onClick={() => run(notebook)}>
            <span>
              <span className="nb-spare">Run</span> {stale.length} <span className="nb-spare">stale</span>
            </span>
          </Button>
        </Tooltip>
      )}
      {Object.entries({ failed, stopped }).map(
        ([word, ids]) =>
          ids.length > 0 && (
            <Tooltip key={word} text={`Go to the next ${word} cell`}>
              <Button
                small
                variant="quiet"
                className="nb-progress"
                data-tone={ids === failed ? 'error' : undefined}
                data-repeats
                icon={ids === failed ? CircleAlert : CircleStop}
                onClick={() => selectCell(notebook, nextOf(ids))}
              >
                <span>
                  {ids.length} <span className="nb-spare">{word}</span>
                </span>
              </Button>
            </Tooltip>
          ),
      )}
    </>
  );
}
