// biome-ignore-all lint/suspicious/noArrayIndexKey: a report's lines have no identity but their place
import { Check, ChevronRight, Copy, Crosshair, Maximize2 } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { withoutRepeats } from '../../core/report/repeats.ts';
import type { Warning } from '../../core/report/report.ts';
import type { ReportSummary, SummaryRow } from '../../core/report/summary.ts';
import { wordWarnings } from '../../core/report/wording.ts';
import { SCRATCH_NAME } from '../../core/running/scratch.ts';
import { counted } from '../../core/text.ts';
import { Visible } from '../code/index.ts';
import { Dialog, IconButton } from '../controls/index.ts';
import { useOpened } from '../history/opened.ts';
import { BeforeAndAfter } from './BeforeAndAfter.tsx';
import { useReportHost } from './host.ts';
import { asMarkdown } from './markdown.ts';
import { Said, Warnings } from './Warnings.tsx';
import { wordFacts, wordOutput } from './wording.ts';

const COPIED_MS = 1500;

interface RunReportProps {
  /** Of the entry that it is on. */
  readonly id: string;
  readonly summary: ReportSummary;
  readonly headline: string;
  /** The cell whose error has been said above. */
  readonly failedCellId?: string;
  /** Those of its warnings that are on show just above. Here they show once it is opened. */
  readonly shownAbove?: readonly Warning[];
  readonly startsOpen?: boolean;
  readonly canBeCopied?: boolean;
}

/** Warnings, and then one line that opens to before and after. */
export function RunReport({
  id,
  summary,
  headline,
  failedCellId,
  shownAbove = [],
  startsOpen = false,
  canBeCopied,
}: RunReportProps): ReactNode {
  const { showCell } = useReportHost();
  const [toggled, toggle] = useOpened(`${id}/report`);
  const [enlarged, setEnlarged] = useState<{ cellId?: string }>();
  const rows = useMemo(() => withoutRepeats(summary.rows).filter(hasDetail), [summary]);
  const open = rows.length > 0 && toggled !== startsOpen;
  const warnings = summary.rows
    .flatMap((row) => row.warnings)
    .filter(({ kind, cellId }) => kind !== 'new-error' || cellId !== failedCellId);
  const folded = open ? [] : shownAbove;
  const foldedLines = wordWarnings(folded).length;
  const rowOf = (cellId: string) => summary.rows.find((each) => each.cellId === cellId);
  const nameOf = (cellId: string) => rowOf(cellId)?.name;
  const wayTo = (cellId: string): ReactNode => {
    const row = rowOf(cellId);
    return (
      row &&
      isInNotebook(row) && (
        <IconButton small icon={Crosshair} label={`Go to ${row.name}`} onClick={() => showCell(row)} />
      )
    );
  };
  const Line = rows.length > 0 ? 'button' : 'p';
  const details = { rows, more: summary.more, failedCellId };
  return (
    <div className="report">
      <Warnings
        warnings={warnings.filter((warning) => !folded.includes(warning))}
        nameOf={nameOf}
        pathOf={(cellId) => rowOf(cellId)?.notebookPath}
        after={wayTo}
      />
      <div className="report-line">
        <Line {...(rows.length > 0 && { type: 'button', 'aria-expanded': open, onClick: toggle })}>
          {rows.length > 0 && <ChevronRight className="chevron" />}
          <span>
            {headline}
            {foldedLines > 0 && <b> {counted(foldedLines, 'warning')} above.</b>}
          </span>
        </Line>
        {open && <IconButton small icon={Maximize2} label="Enlarge" onClick={() => setEnlarged({})} />}
        {canBeCopied && <CopyButton text={() => asMarkdown(headline, summary)} />}
      </div>
      {open && <Details {...details} onEnlarge={(cellId) => setEnlarged({ cellId })} />}
      {enlarged && (
        <Dialog title="Before and after" description={headline} onClose={() => setEnlarged(undefined)}>
          <div className="report report-enlarged">
            {!enlarged.cellId && <Warnings warnings={warnings} nameOf={nameOf} />}
            <Details
              {...details}
              {...(enlarged.cellId && { rows: rows.filter(({ cellId }) => cellId === enlarged.cellId), more: 0 })}
            />
          </div>
        </Dialog>
      )}
    </div>
  );
}

const isInNotebook = ({ name }: SummaryRow): boolean => name !== SCRATCH_NAME;
const outputDiffers = ({ output }: SummaryRow): boolean => output !== undefined && output.change !== 'same';

function hasDetail(row: SummaryRow): boolean {
  return outputDiffers(row) || row.values.length + row.files.length > 0;
}

/** A table's own cells say more than the means of its columns. */
function withoutWhatShows(row: SummaryRow): SummaryRow {
  const [value, ...others] = row.values;
  const isShown = row.output?.change === 'changed' && row.output.of === 'table' && others.length === 0;
  return isShown && value?.differences.every(({ kind }) => kind === 'values') ? { ...row, values: [] } : row;
}

interface DetailsProps extends Pick<RunReportProps, 'failedCellId'> {
  readonly rows: readonly SummaryRow[];
  readonly more: number;
  onEnlarge?(cellId: string): void;
}

function Details({ rows, more, failedCellId, onEnlarge }: DetailsProps): ReactNode {
  const { showCell } = useReportHost();
  return (
    <div className="report-details">
      {rows.map((row) => {
        const facts = wordFacts(withoutWhatShows(row));
        return (
          <div key={`${row.notebookPath}/${row.cellId}`} className="report-cell">
            <div className="report-cell-head">
              <button
                type="button"
                className="report-cell-name truncate"
                title="Find it in the notebook"
                disabled={!onEnlarge || !isInNotebook(row)}
                onClick={() => showCell(row)}
              >
                <Visible text={row.name} />
              </button>
              {row.output && <span>{wordOutput(row.output)}</span>}
            </div>
            {facts.length > 0 && (
              <ul className="report-facts">
                {facts.map((fact, index) => (
                  <li key={index}>
                    <Said phrase={fact} />
                  </li>
                ))}
              </ul>
            )}
            {outputDiffers(row) && (
              <BeforeAndAfter
                row={row}
                omitsError={row.cellId === failedCellId}
                onEnlarge={onEnlarge && (() => onEnlarge(row.cellId))}
              />
            )}
          </div>
        );
      })}
      {more > 0 && <p className="report-aside">And {counted(more, 'more cell')}, which only the notebook shows.</p>}
    </div>
  );
}

function CopyButton({ text }: { text(): string }): ReactNode {
  const [outcome, setOutcome] = useState<'Copied' | 'The browser did not allow copying'>();
  const copy = async (): Promise<void> => {
    const write = async () => navigator.clipboard.writeText(text());
    setOutcome(
      await write().then(
        () => 'Copied' as const,
        () => 'The browser did not allow copying' as const,
      ),
    );
    setTimeout(() => setOutcome(undefined), COPIED_MS);
  };
  return (
    <IconButton small icon={outcome === 'Copied' ? Check : Copy} label={outcome ?? 'Copy as markdown'} onClick={copy} />
  );
}
