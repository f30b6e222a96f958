// Connects the tries of cards and of cells to the server.

import { type ComponentProps, type ReactNode, useMemo } from 'react';
import { takesYes } from '../../ui/card/amending.ts';
import type { TryProps } from '../../ui/card/props.ts';
import { type ReportHost, ReportHostContext } from '../../ui/report/index.ts';
import { LostRowsContext } from '../../ui/report/lost-rows.ts';
import { TryPanel } from '../../ui/trying/TryPanel.tsx';
import { attempt } from '../attempt.ts';
import { reveal } from '../bridge.ts';
import { call, useConnection } from '../connection.ts';
import { reportHostOf } from '../history/report-host.ts';
import { useNotebook } from '../notebook/state/notebook.ts';
import { useTries } from './store.ts';

export function CardTry({ card, subject, draft, ready, isRepeated, onDraft }: TryProps): ReactNode {
  const view = useTries(({ tries }) => tries.find(({ cardId }) => cardId === card.id));
  const whyNone = useTries((all) => all.whyNone[subject.notebookPath]);
  if (whyNone) return <p className="card-note try-none pale">{whyNone}</p>;
  // Only the banner shows a cell that is yet to be added, or scratch code.
  const showCell: ReportHost['showCell'] = ({ notebookPath, cellId }) => {
    const isProposed = subject.plan?.cells.some((cell) => cell.cellId === cellId && cell.role === 'named');
    reveal.emit({ notebookPath, ...(isProposed ? { cardId: card.id } : { cellId }) });
  };
  return (
    <ConnectedPanel
      view={view}
      showCell={showCell}
      ready={ready && takesYes(card, draft)}
      isRepeated={isRepeated}
      onTry={(added) => attempt('try.card', { cardId: card.id, added })}
    >
      {view && (view.report || view.state.status === 'stopped') && (
        <label className="try-send">
          <input
            type="checkbox"
            checked={draft.sendsTry === view.id}
            onChange={({ target }) => onDraft({ ...draft, sendsTry: target.checked ? view.id : undefined })}
          />
          If I deny, send the agent this report
        </label>
      )}
    </ConnectedPanel>
  );
}

export function CellTry({ cellId }: { readonly cellId: string }): ReactNode {
  const { path } = useNotebook();
  const view = useTries(({ tries }) => tries.find((each) => each.cellId === cellId && each.notebookPath === path));
  return view && <ConnectedPanel view={view} ready onTry={(added) => attempt('try.cell', { path, cellId, added })} />;
}

type PanelProps = Omit<ComponentProps<typeof TryPanel>, 'onClose'> & Partial<Pick<ReportHost, 'showCell'>>;

function ConnectedPanel({ showCell, ...props }: PanelProps): ReactNode {
  const connected = useConnection(({ status }) => status === 'open');
  const tryId = props.view?.id ?? '';
  const host = useMemo(() => reportHostOf((key) => call('try.outputs', { tryId, key })), [tryId]);
  return (
    <ReportHostContext value={showCell ? { ...host, showCell } : host}>
      <LostRowsContext value={null}>
        <TryPanel {...props} ready={props.ready && connected} onClose={() => attempt('try.close', { tryId })} />
      </LostRowsContext>
    </ReportHostContext>
  );
}
