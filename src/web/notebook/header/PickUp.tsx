import { StepForward, X } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { plain } from '../../../core/approval/phrase.ts';
import type { CellStatus, RunPlan } from '../../../core/running/types.ts';
import { describePickUp } from '../../../ui/card/wording.ts';
import { Button, IconButton, Tooltip } from '../../../ui/controls/index.ts';
import { logFault } from '../../attempt.ts';
import { call } from '../../connection.ts';
import { COMMANDS } from '../commands/table.ts';
import { useNotebook, useNotebookState } from '../state/notebook.ts';

/** The answer has the server parse every cell, which neither the first view nor typing must wait behind. */
const SETTLE_MS = 300;

const isOfThisKernel = (status: CellStatus | undefined): boolean =>
  status !== undefined && status.state !== 'unrun' && !status.isRecalled;

/** For as long as nothing has run in this kernel, offers to bring back what ran in the last one. */
export function PickUp(): ReactNode {
  const notebook = useNotebook();
  const statuses = useNotebookState((state) => state.statuses);
  const isDismissed = useNotebookState((state) => state.pickUpDismissed);
  const isNewKernel = useMemo(() => {
    const { order, cells } = notebook.state;
    return !order.some((id) => cells.get(id)?.type === 'code' && isOfThisKernel(statuses.get(id)));
  }, [notebook, statuses]);
  const [offer, setOffer] = useState<RunPlan | null>(null);

  // biome-ignore lint/correctness/useExhaustiveDependencies: other statuses may mean another offer
  useEffect(() => {
    if (!isNewKernel) notebook.set({ pickUpDismissed: false });
    if (!isNewKernel || isDismissed) return setOffer(null);
    let isWanted = true;
    const ask = () =>
      call('notebook.pickUpOffer', { path: notebook.path }).then((plan) => isWanted && setOffer(plan), logFault);
    const timer = setTimeout(ask, SETTLE_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [notebook, isNewKernel, isDismissed, statuses]);

  if (!offer) return null;
  const { title, run } = COMMANDS['pick-up'];
  return (
    <span className="nb-pick-up row">
      <Tooltip text={plain(describePickUp(offer))}>
        <Button small variant="quiet" icon={StepForward} aria-label={title} onClick={() => run(notebook)}>
          <span>
            Pick up <span className="nb-spare">where you left off</span>
          </span>
        </Button>
      </Tooltip>
      <IconButton small icon={X} label="Dismiss the offer" onClick={() => notebook.set({ pickUpDismissed: true })} />
    </span>
  );
}
