import type { CodeCell } from '@jupyterlab/cells';
import type { NotebookPanel } from '@jupyterlab/notebook';
import { Widget } from '@lumino/widgets';
import { memo, type ReactNode, useEffect, useState } from 'react';
import type { Output } from '../../core/notebook/output.ts';
import type { CellReport } from '../../core/report/report.ts';
import type { Runner } from '../../core/running/types.ts';
import type { Listenable } from '../../core/signal.ts';
import { CellReportBadge, CellReportNotes } from '../../ui/report/index.ts';
import type { LabNotebook } from '../notebook/notebook.ts';
import { CellSlot } from './CellSlot.tsx';
import { useSignals } from './root.tsx';

/** A drawing goes through every cell, so in a long notebook it waits this much longer for each. */
const MS_PER_CELL = 0.1;

interface CellReportsProps {
  readonly notebook: LabNotebook;
  readonly view: NotebookPanel;
  /** Cells may have other widgets. */
  readonly changed: Listenable<void>;
}

/** What each cell's last run changed. */
export function CellReports({ notebook, view, changed }: CellReportsProps): ReactNode {
  useSignals(changed);
  const reports = useReports(notebook);
  if (view.isDisposed) return null;
  return view.content.widgets.map((widget) => {
    const report = reports.get(widget.model.id);
    const isCode = widget.model.type === 'code';
    return (
      report &&
      isCode && <Reported key={report.cellId} cell={widget as CodeCell} report={report} runner={notebook.runner} />
    );
  });
}

function useReports({ runner, document }: LabNotebook): ReadonlyMap<string, CellReport> {
  const [shown, show] = useState(new Map<string, CellReport>());
  useEffect(() => {
    const reports = new Map<string, CellReport>();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const note = (cellIds: readonly string[]): void => {
      for (const cellId of cellIds) {
        const report = document.find(cellId) && runner.status(cellId).report;
        if (report === reports.get(cellId)) continue;
        if (report) reports.set(cellId, report);
        else reports.delete(cellId);
        timer ??= setTimeout(() => {
          timer = undefined;
          show(new Map(reports));
        }, document.cells.length * MS_PER_CELL);
      }
    };
    note(document.cells.map(({ id }) => id));
    const stop = runner.statusChanged.on(note);
    return () => {
      stop();
      clearTimeout(timer);
    };
  }, [runner, document]);
  return shown;
}

interface ReportedProps {
  readonly cell: CodeCell;
  readonly report: CellReport;
  readonly runner: Runner;
}

const Reported = memo(function Reported({ cell, report, runner }: ReportedProps): ReactNode {
  const [flipped, setFlipped] = useState<CellReport>();
  const earlier = flipped === report ? runner.earlierOutputs(report.cellId) : undefined;
  return (
    <>
      <CellSlot cell={cell} place="between">
        <div className="sayso-badges">
          <CellReportBadge
            report={report}
            showsEarlier={Boolean(earlier)}
            onFlip={() => setFlipped(earlier ? undefined : report)}
          />
        </div>
      </CellSlot>
      <CellSlot cell={cell}>
        <CellReportNotes report={report} />
      </CellSlot>
      {earlier && <EarlierOutputs cell={cell} outputs={earlier} />}
    </>
  );
});

/** JupyterLab draws them, as it would those of a notebook that isn't trusted. The cell's own stay, out of sight. */
function EarlierOutputs({ cell, outputs }: { cell: CodeCell; outputs: readonly Output[] }): ReactNode {
  useEffect(() => {
    const own = cell.outputArea;
    const [Area, Model] = [own.constructor, own.model.constructor] as Constructors;
    const area = new Area({
      model: new Model({ values: structuredClone(outputs), trusted: false }),
      rendermime: own.rendermime,
    });
    area.addClass('sayso-earlier');
    area.node.style.minHeight = `${own.node.offsetHeight}px`;
    if (own.node.isConnected) Widget.attach(area, own.node.parentElement as HTMLElement, own.node);
    return () => {
      area.model.dispose();
      area.dispose();
    };
  }, [cell, outputs]);
  return null;
}

type Area = CodeCell['outputArea'];
type Constructors = [new (options: object) => Area, new (options: object) => Area['model']];
