import { Command } from 'cmdk';
import { type ReactNode, useState } from 'react';
import { flushSync } from 'react-dom';
import { Dialog } from '../../../ui/controls/index.ts';
import { closeDialog } from '../../dialog.ts';

const MOST_SHOWN = 300;

export interface Choice {
  readonly id: string;
  readonly text: string;
  /** Shown in place of the text, which is still what is searched. */
  readonly label?: ReactNode;
  readonly aside?: string;
  readonly indent?: number;
  pick(): void;
}

interface PickerProps {
  readonly title: string;
  /** Undefined while they load. */
  readonly choices: readonly Choice[] | undefined;
  /** Why they never will. */
  readonly failure?: string;
  readonly initial?: string;
  /** Shown where there are no choices at all. */
  readonly empty: string;
  /** One more choice, made from what was typed. */
  fromSearch?(search: string): Choice | undefined;
}

/** A list to narrow by typing, and pick from. */
export function Picker({ title, choices, failure, initial, empty, fromSearch }: PickerProps): ReactNode {
  const [search, setSearch] = useState('');
  const words = search.toLowerCase().split(/\s+/);
  const found = (choices ?? []).filter(({ text }) => words.every((word) => text.toLowerCase().includes(word)));
  const shown = [...found.slice(0, MOST_SHOWN), choices && fromSearch?.(search.trim())].filter(
    (each) => each !== undefined,
  );
  const choose = ({ pick }: Choice): void => {
    // The dialog must let go of the keyboard before the choice can put it somewhere.
    flushSync(closeDialog);
    pick();
  };
  return (
    <Dialog title={title} bare wide onClose={closeDialog}>
      <Command className="nb-picker" label={title} shouldFilter={false} defaultValue={initial} loop>
        <Command.Input placeholder={`${title}…`} value={search} onValueChange={setSearch} />
        <Command.List>
          {shown.map((choice) => (
            <Command.Item key={choice.id} value={choice.id} className="menu-item" onSelect={() => choose(choice)}>
              <span className="truncate" style={{ paddingLeft: 16 * (choice.indent ?? 0) }}>
                {choice.label ?? choice.text}
              </span>
              <span className="small-print truncate">{choice.aside}</span>
            </Command.Item>
          ))}
        </Command.List>
        {shown.length === 0 && (
          <p className="menu-label nb-picker-note small-print">
            {choices ? (search ? 'Nothing matches.' : empty) : (failure ?? 'Looking…')}
          </p>
        )}
        {found.length > MOST_SHOWN && (
          <p className="menu-label nb-picker-note small-print">Type to find the other {found.length - MOST_SHOWN}.</p>
        )}
      </Command>
    </Dialog>
  );
}
