import { create } from 'zustand';
import type { CellReport } from '../../../core/report/report.ts';
import type { OutputView } from '../../../protocol/notebook.ts';
import { report as tell } from '../../attempt.ts';
import { call } from '../../connection.ts';

/** One cell at a time shows what it was, and only for as long as its report stands. */
const useFlipped = create<{ readonly report?: CellReport; readonly outputs?: readonly OutputView[] }>(() => ({}));

/** The outputs that the cell's last run replaced, while they are being shown. */
export function useEarlierOutputs(report: CellReport | undefined): readonly OutputView[] | undefined {
  return useFlipped((flipped) => (flipped.report === report ? flipped.outputs : undefined));
}

export function flipOutputs(path: string, report: CellReport): void {
  if (useFlipped.getState().report === report) useFlipped.setState({}, true);
  else
    call('notebook.earlierOutputs', { path, cellId: report.cellId }).then(
      (outputs) => useFlipped.setState({ report, outputs }),
      tell,
    );
}
