import { type ReactNode, useState } from 'react';
import type { PlannedCell } from '../../core/running/types.ts';
import type { RunPrompt } from '../../core/session/person-run.ts';
import { counted } from '../../core/text.ts';
import { Visible } from '../code/index.ts';
import { Button, Dialog } from '../controls/index.ts';
import { PlannedCellView } from './SubjectView.tsx';
import { describeHints, listOf } from './wording.ts';

interface RunPromptProps {
  readonly prompt: RunPrompt;
  onShowCell(cellId: string): void;
  onCancel(): void;
  onRun(rememberCostly: boolean): void;
}

/** The keyboard starts on Cancel: the Return that asked for the run must not also answer for it. */
export function RunPromptDialog({ prompt, onShowCell, onCancel, onRun }: RunPromptProps): ReactNode {
  const { waiting, held } = prompt;
  const [rememberCostly, setRememberCostly] = useState(false);
  const costly = held.filter(({ needs }) => needs.includes('costly'));
  const first = waiting[0] ?? held[0];
  return (
    <Dialog
      title={<Visible text={titleOf(prompt)} />}
      description={waiting.length > 0 && <Visible text={describeWaiting(prompt)} />}
      wide={held.length > 0}
      onClose={onCancel}
      actions={
        <>
          <Button className="prompt-show" onClick={() => first && onShowCell(first.cellId)}>
            <Visible text={`Show ${first?.name}`} />
          </Button>
          <Button autoFocus onClick={onCancel}>
            Cancel
          </Button>
          <Button variant="accent" onClick={() => onRun(rememberCostly)}>
            {waiting.length > 0 ? 'Run anyway' : 'Run'}
          </Button>
        </>
      }
    >
      {held.length > 0 && (
        <div className="prompt-held">
          {held.map((cell) => (
            <HeldCell key={cell.cellId} cell={cell} />
          ))}
          {costly.length > 0 && (
            <label>
              <input type="checkbox" onChange={(event) => setRememberCostly(event.target.checked)} />
              <Visible text={`Let ${listOf(costly.map(({ name }) => name))} run first from now on`} />
            </label>
          )}
        </div>
      )}
    </Dialog>
  );
}

function titleOf({ waiting, held }: RunPrompt): string {
  if (waiting.length > 0) return waiting.length === 1 ? `Run ${waiting[0]?.name} too?` : 'Run these cells too?';
  const names = held.length > 2 ? counted(held.length, 'cell') : listOf(held.map(({ name }) => name));
  return held.every(({ role }) => role === 'first') ? `Run ${names} first?` : `Run ${names}?`;
}

function describeWaiting({ waiting }: RunPrompt): string {
  const agents = [...new Set(waiting.map(({ agentName }) => agentName))];
  const who = `${listOf(agents)} ${agents.length === 1 ? 'is' : 'are'}`;
  const names = listOf(waiting.map(({ name }) => name));
  return `${who} waiting for your answer on ${names}. Running your changes now also runs ${waiting.length === 1 ? 'it' : 'them'}.`;
}

function HeldCell({ cell }: { readonly cell: PlannedCell }): ReactNode {
  const hints = describeHints(cell);
  return (
    <section>
      {hints && (
        <p>
          <Visible text={`${cell.name} ${hints}.`} />
        </p>
      )}
      <div className="prompt-held-code">
        <PlannedCellView cell={cell} />
      </div>
    </section>
  );
}
