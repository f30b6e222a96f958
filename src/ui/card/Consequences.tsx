import { ChevronRight, Info } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { RunPlan } from '../../core/running/types.ts';
import { Visible } from '../code/index.ts';
import { formatDuration } from '../duration.ts';
import type { CardProps } from './props.ts';
import { describeConsequences, describeHints, WHY_LEFT } from './wording.ts';

type ShowCell = Pick<CardProps, 'onShowCell'>;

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
  const costly = plan.cells.filter((cell) => cell.needs.includes('costly'));
  return (
    <div className="consequences">
      {line && (
        <button type="button" className="consequences-line" aria-expanded={open} onClick={() => setOpen(!open)}>
          <ChevronRight className="chevron" />
          {line}
        </button>
      )}
      {open && <OtherCells plan={plan} affected={affected} onShowCell={onShowCell} />}
      {plan.cells.filter(describeHints).map((cell) => (
        <p key={cell.cellId} className="consequences-hint">
          <Info />
          <span>
            <CellLink cell={cell} onShowCell={onShowCell} /> {describeHints(cell)}.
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
            Let <Visible text={costly.map((cell) => cell.name).join(', ')} /> run first from now on
          </span>
        </label>
      )}
    </div>
  );
}

function OtherCells({
  plan,
  affected,
  onShowCell,
}: Pick<CardProps, 'affected' | 'onShowCell'> & { readonly plan: RunPlan }): ReactNode {
  const others = plan.cells.filter((cell) => cell.role !== 'named');
  return (
    <ul className="consequences-cells">
      {others.map((cell) => (
        <li key={cell.cellId}>
          <CellLink cell={cell} onShowCell={onShowCell} />
          <span>{cell.role === 'first' ? 'runs first' : 're-runs after'}</span>
          <span>{cell.lastMs === undefined ? '' : `last took ${formatDuration(cell.lastMs)}`}</span>
        </li>
      ))}
      {plan.left.map((cell) => (
        <li key={cell.cellId}>
          <CellLink cell={cell} onShowCell={onShowCell} />
          <span>{cell.hold ? `left stale: ${WHY_LEFT[cell.hold]}` : 'left stale'}</span>
        </li>
      ))}
      {affected?.map((cell) => (
        <li key={cell.cellId}>
          <CellLink cell={cell} onShowCell={onShowCell} />
          <span>is affected, and doesn’t re-run</span>
        </li>
      ))}
    </ul>
  );
}

function CellLink({ cell, onShowCell }: ShowCell & { readonly cell: { cellId: string; name: string } }): ReactNode {
  return (
    <button type="button" className="link cell-name" onClick={() => onShowCell(cell.cellId)}>
      <Visible text={cell.name} />
    </button>
  );
}
