import { createContext, use } from 'react';
import type { Chart } from '../../core/notebook/charts.ts';
import type { Output } from '../../core/notebook/output.ts';

/** What the reports in a session's history need of the app, or of JupyterLab. */
export interface ReportHost {
  /** From the session's shelf. Null once they have gone. */
  readOutputs(key: string): Promise<readonly Output[] | null>;
  showCell(cell: { readonly notebookPath: string; readonly cellId: string }): void;
  /** Gives a PNG in base64, or null. It is drawn with no way to the network. */
  drawChart(chart: Chart, withinMs: number): Promise<string | null>;
}

export const ReportHostContext = createContext<ReportHost | null>(null);

export function useReportHost(): ReportHost {
  return use(ReportHostContext) as ReportHost;
}
