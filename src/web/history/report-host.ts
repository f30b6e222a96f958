import type { ReportHost } from '../../ui/report/index.ts';
import { reveal } from '../bridge.ts';

export const reportHostOf = (readOutputs: ReportHost['readOutputs']): ReportHost => ({
  readOutputs,
  showCell: ({ notebookPath, cellId }) => reveal.emit({ notebookPath, cellId }),
  // As one that was saved, it can ask for no file, so its notebook doesn't matter.
  drawChart: async (chart, withinMs) =>
    (await import('../notebook/outputs/chart-picture.ts')).drawChart({ path: '', chart, live: false }, withinMs),
});
