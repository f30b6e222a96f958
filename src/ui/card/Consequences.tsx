import { ChevronRight, Info } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { listNames } from '../../core/approval/phrase.ts';
import type { RunPlan } from '../../core/running/types.ts';
import { Visible } from '../code/index.ts';
import { markMore } from '../controls/index.ts';
import { formatDuration } from '../duration.ts';
import { CellLink } from './CellNotes.tsx';
import { describeHold, describeStored } from './cell-wording.ts';
import { Name, Worded } from './Name.tsx';
import type { CardProps, NamedCell } from './props.ts';
import { describeConsequences, describeHints, describeLoads } from './wording.ts';

const NO_RUN: RunPlan = { cells: [], left: [] };

/** What else a yes would do: the grey line, and hints about the code that would run. */
export function Consequences({ card, affected = [], draft, onDraft, onShowCell }: CardProps): ReactNode {
  const [open, setOpen] = useState(false);
  if (card.outdated) {
    return (
      <p className="card-note card-outdated" role="status">
        A cell has changed since this was asked, and its new text stands. A yes only tells the agent to read it again.
      </p>
    );
  }
  if (card.subject.kind !== 'cells') return null;
  const plan = card.subject.plan ?? NO_RUN;
  const line = describeConsequences(plan, card.subject.changes, affected.length);
  const loads = describeLoads(plan);
  const { changedFiles } = card.subject;
  const linkTo = ({ cellId, name, isScratch }: NamedCell & { readonly isScratch?: boolean }): ReactNode =>
    isScratch ? 'The code' : <CellLink className="link cell-name" name={name} onClick={() => onShowCell(cellId)} />;
  const row = (cell: NamedCell, fate: string, lastMs?: number): ReactNode => (
    <li key={cell.cellId}>
      {linkTo(cell)}
      <span>
        <Visible text={fate} />
      </span>
      {lastMs !== undefined && <span>last took {formatDuration(lastMs)}</span>}
    </li>
  );
  const costly = plan.cells.filter((cell) => cell.needs.includes('costly'));
  return (
    <div className="consequences" ref={markMore}>
      {(line || loads.length > 0) && (
        <button type="button" className="consequences-line pale" aria-expanded={open} onClick={() => setOpen(!open)}>
          <ChevronRight className="chevron" />
          <span>
            <Worded phrase={loads} />
            {line}
          </span>
        </button>
      )}
      {open && (
        <ul className="consequences-cells">
          {plan.cells
            .filter(({ role }) => role !== 'named')
            .map((cell) =>
              cell.stored
                ? row(cell, `loads, ${describeStored(cell.stored)}`)
                : row(cell, cell.role === 'first' ? 'runs first' : 're-runs after', cell.lastMs),
            )}
          {plan.left.map((cell) =>
            row(cell, cell.hold ? `left stale: ${describeHold(cell.hold, cell.costs)}` : 'left stale'),
          )}
          {affected.map((cell) => row(cell, 'is affected, and doesn’t re-run'))}
        </ul>
      )}
      {changedFiles && (
        <p className="consequences-hint">
          <Info />
          <span>
            <Worded phrase={listNames(changedFiles.map((name) => ({ name })))} /> changed since the last run.
          </span>
        </p>
      )}
      {plan.cells.filter(describeHints).map((cell) => (
        <p key={cell.cellId} className="consequences-hint">
          <Info />
          <span>
            {linkTo(cell)} <Visible text={describeHints(cell)} />.
          </span>
        </p>
      ))}
      {card.subject.unbound?.map((cell) => (
        <p key={cell.variable} className="consequences-hint">
          <Info />
          <span>
            {linkTo(cell)} appears to use <Name name={cell.variable} />, which no cell above it would define.
          </span>
        </p>
      ))}
      {costly.length > 0 && (
        <label className="consequences-hint">
          <input
            type="checkbox"
            checked={draft.rememberCostly}
            onChange={(event) => onDraft({ ...draft, rememberCostly: event.target.checked })}
          />
          <span>
            Let <Worded phrase={listNames(costly)} /> run first from now on
          </span>
        </label>
      )}
    </div>
  );
}
