import { CircleAlert, History, LoaderCircle, TextCursorInput } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import type { CellState } from '../../../core/running/types.ts';
import { Button, Tooltip } from '../../../ui/controls/index.ts';
import { COMMANDS } from '../commands/table.ts';
import { useNotebook, useNotebookState } from '../state/notebook.ts';
import { selectCell } from '../state/selection.ts';

/** What is going on in cells that may be far off screen, with a way to each. */
export function Progress(): ReactNode {
  const notebook = useNotebook();
  const order = useNotebookState((state) => state.order);
  const statuses = useNotebookState((state) => state.statuses);
  const { running, queued, failed, stale } = useMemo(() => {
    const [running, queued, failed, stale]: [string[], string[], string[], string[]] = [[], [], [], []];
    const lists: Partial<Record<CellState, string[]>> = { running, queued, error: failed, stale, edited: stale };
    for (const id of order) lists[statuses.get(id)?.state ?? 'unrun']?.push(id);
    return { running: running[0], queued, failed, stale };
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
  const nextFailed = () => failed[failed.indexOf(notebook.state.active ?? '') + 1] ?? failed[0];
  return (
    <>
      {stale.length > 0 && (
        <Tooltip text={title} keys={keys?.[0]}>
          <Button small variant="quiet" icon={History} onClick={() => run(notebook)}>
            <span>
              <span className="nb-spare">Run</span> {stale.length} <span className="nb-spare">stale</span>
            </span>
          </Button>
        </Tooltip>
      )}
      {failed.length > 0 && (
        <Tooltip text="Go to the next failed cell">
          <Button
            small
            variant="quiet"
            className="nb-progress"
            data-tone="error"
            data-repeats
            icon={CircleAlert}
            onClick={() => selectCell(notebook, nextFailed())}
          >
            <span>
              {failed.length} <span className="nb-spare">failed</span>
            </span>
          </Button>
        </Tooltip>
      )}
    </>
  );
}
