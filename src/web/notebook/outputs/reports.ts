// A cell has a report only once it has run, so the first view does without these.

export { CellReportBadge, CellReportNotes } from '../../../ui/report/index.ts';
