import './report.css';

export { CellReportBadge, CellReportNotes } from './CellReportNotes.tsx';
export { StepReport, TurnReport } from './EntryReports.tsx';
export { type ReportHost, ReportHostContext } from './host.ts';
export { Warnings } from './Warnings.tsx';
