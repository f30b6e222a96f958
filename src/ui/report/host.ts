import { type ComponentType, createContext, use } from 'react';
import type { Output } from '../../core/notebook/output.ts';
import type { Drawing } from '../../protocol/frame.ts';

/** What the reports in a session's history need of the app, or of JupyterLab. */
export interface ReportHost {
  /** From the session's shelf. Null once they have gone. */
  readOutputs(key: string): Promise<readonly Output[] | null>;
  showCell(cell: { readonly notebookPath: string; readonly cellId: string }): void;
  /** Draws a Plotly or Vega chart with no way to the network, in a host that can. */
  readonly Chart?: ComponentType<{ readonly chart: Drawing }>;
}

export const ReportHostContext = createContext<ReportHost | null>(null);

export function useReportHost(): ReportHost {
  return use(ReportHostContext) as ReportHost;
}
