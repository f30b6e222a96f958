import { type PropsWithChildren, type ReactNode, useState } from 'react';
import { nameCells } from '../../core/approval/card.ts';
import { listNames, type Phrase } from '../../core/approval/phrase.ts';
import type { PlannedCell } from '../../core/running/types.ts';
import type { PersonRun, RunPrompt } from '../../core/session/person-run.ts';
import { listOf } from '../../core/text.ts';
import { Visible } from '../code/index.ts';
import { Button, Dialog } from '../controls/index.ts';
import { Name, Worded } from './Name.tsx';
import { ChangeView, PlannedCellView } from './SubjectView.tsx';
import { describeConsequences, describeHints } from './wording.ts';

/** What the person's run is sent again with. */
export type RunAnswer = Pick<PersonRun, 'confirm' | 'rememberCostly' | 'onlyMine' | 'withoutHeld'>;

interface RunPromptProps {
  readonly prompt: RunPrompt;
  onShowCell(cellId: string): void;
  onRun(answer: RunAnswer): void;
  /** Follows each of the other two, and is all that Cancel does. */
  onClose(): void;
}

/** The keyboard starts on Cancel: the Return that asked for the run must not also answer for it. */
export function RunPromptDialog({ prompt, onShowCell, onRun, onClose }: RunPromptProps): ReactNode {
  const { token, waiting, held, covers, left, language, mayLeaveOut } = prompt;
  const [rememberCostly, setRememberCostly] = useState(false);
  const costly = held.filter(({ needs }) => needs.includes('costly'));
  const first = waiting[0] ?? held[0];
  // The title names it then.
  const isAboutOne = waiting.length === 0 && held.length === 1;
  const showsCode = held.length > 0 || covers !== undefined;
  const leaves = describeConsequences({ cells: [], left }, []);
  const description = [...(waiting.length > 0 ? describeWaiting(prompt) : []), ...(leaves ? [` ${leaves}`] : [])];
  const closing = (act: () => void) => (): void => {
    act();
    onClose();
  };
  return (
    <Dialog
      title={<Worded phrase={titleOf(prompt)} />}
      description={description.length > 0 && <Worded phrase={description} />}
      wide={showsCode}
      onClose={onClose}
      actions={
        <>
          <Button className="prompt-show" onClick={closing(() => first && onShowCell(first.cellId))}>
            {isAboutOne || !first ? (
              'Show it'
            ) : (
              <span className="truncate">
                Show <Name name={first.name} />
              </span>
            )}
          </Button>
          <Button autoFocus onClick={onClose}>
            Cancel
          </Button>
          {waiting.length > 0 && <Button onClick={closing(() => onRun({ onlyMine: true }))}>Run only mine</Button>}
          {mayLeaveOut && (
            <Button onClick={closing(() => onRun({ withoutHeld: true }))}>
              Go on without {held.length > 1 ? 'them' : 'it'}
            </Button>
          )}
          <Button variant="accent" onClick={closing(() => onRun({ confirm: token, rememberCostly }))}>
            {waiting.length > 0 ? 'Run anyway' : 'Run'}
          </Button>
        </>
      }
    >
      {showsCode && (
        <div className="prompt-held">
          {covers?.changes.map((change) => {
            const planned = covers.plan.cells.find(({ cellId }) => cellId === change.cellId);
            return (
              <Shown key={change.kind + change.cellId} planned={planned}>
                <ChangeView change={change} language={language} runs={planned !== undefined} alone={false} />
              </Shown>
            );
          })}
          {held.map((cell) => (
            <Shown key={cell.cellId} planned={cell} isNamed={isAboutOne}>
              <PlannedCellView cell={cell} language={language} />
            </Shown>
          ))}
          {covers && (
            <p>
              Runs <Worded phrase={listNames(covers.plan.cells)} />.
            </p>
          )}
          {left.length > 0 && (
            <p>
              Left stale: <Worded phrase={listNames(left)} />.
            </p>
          )}
          {costly.length > 0 && (
            <label className="row">
              <input type="checkbox" onChange={(event) => setRememberCostly(event.target.checked)} />
              <span>Let {isAboutOne ? 'it' : <Worded phrase={listNames(costly)} />} run first from now on</span>
            </label>
          )}
        </div>
      )}
    </Dialog>
  );
}

function titleOf({ waiting, held, covers }: RunPrompt): Phrase {
  if (covers) return ['Say yes to all of this too?'];
  if (waiting.length > 0) return ['Run ', ...(waiting.length === 1 ? listNames(waiting) : ['these cells']), ' too?'];
  const verb = held.every(({ stored }) => stored) ? 'Load ' : 'Run ';
  return [verb, ...nameCells(held), held.every(({ role }) => role === 'first') ? ' first?' : '?'];
}

function describeWaiting({ waiting, covers }: RunPrompt): Phrase {
  const agents = [...new Set(waiting.map(({ agentName }) => agentName))];
  const who = `${listOf(agents)} ${agents.length === 1 ? 'is' : 'are'}`;
  const them = waiting.length === 1 ? 'it' : 'them';
  const then = covers
    ? `Your run reaches ${them}, and Run anyway does all that was asked.`
    : `Running your changes now also runs ${them}.`;
  return [`${who} waiting for your answer on `, ...listNames(waiting), `. ${then}`];
}

/** A piece of code, under what there is to know before it runs. */
function Shown({
  planned,
  isNamed,
  children,
}: PropsWithChildren<{ readonly planned?: PlannedCell; readonly isNamed?: boolean }>): ReactNode {
  const hints = planned && describeHints(planned);
  return (
    <section>
      {planned && hints && (
        <p>
          {isNamed ? 'It' : <Name name={planned.name} />} <Visible text={hints} />.
        </p>
      )}
      <div className="prompt-held-code">{children}</div>
    </section>
  );
}
