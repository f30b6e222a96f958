import { commands } from '../../bridge.ts';
import { showDialog } from '../../dialog.ts';
import { createNotebook } from '../actions/files.ts';
import { useTabs } from '../state/tabs.ts';
import { listenToClipboard } from './clipboard-events.ts';
import { chordOf, handleKey } from './keys.ts';
import { COMMAND_GROUPS, COMMANDS } from './table.ts';

export const OPEN_KEYS = 'Mod-O';

/** In a page that has just opened nothing has the keyboard. Letters don't lead in: they may be meant for the chat. */
const WAYS_IN = ['Shift-Enter', 'ArrowDown', 'ArrowUp'];

function isUnclaimed({ target }: KeyboardEvent): boolean {
  return target === document.body && document.querySelector('.nb-list')?.checkVisibility() === true;
}

export const showOpenDialog = (): void => showDialog('NotebookPicker', {});

/** Puts the notebook's commands in the palette, and takes the keys that work from anywhere in the page. */
export function registerCommands(): void {
  const front = () => useTabs.getState().front;
  commands.push(
    { id: 'notebook:open', title: 'Open a notebook…', group: 'Notebook', keys: OPEN_KEYS, run: showOpenDialog },
    { id: 'notebook:new', title: 'New notebook', group: 'Notebook', run: () => createNotebook() },
  );
  for (const [group, table] of Object.entries(COMMAND_GROUPS)) {
    for (const [id, { title, keys, run }] of Object.entries(table)) {
      const runInFront = (): void => {
        const notebook = front();
        if (notebook) run(notebook);
      };
      const isEnabled = (): boolean => front()?.state.info != null;
      commands.push({ id: `notebook:${id}`, title, group, keys: keys?.[0], isEnabled, run: runInFront });
    }
  }

  listenToClipboard();
  addEventListener('keydown', (event) => {
    // Autofill sends key events that have no key.
    if (!event.key || document.querySelector('[role=dialog]')) return;
    const chord = chordOf(event);
    const notebook = front();
    const inColumn = event.target === document.body || (event.target as Element).closest('.nb-column');
    if (notebook && WAYS_IN.includes(chord) && isUnclaimed(event)) handleKey(notebook, event, 'command');
    else if (chord === OPEN_KEYS) showOpenDialog();
    else if (notebook && chord === COMMANDS.save.keys?.[0]) COMMANDS.save.run(notebook);
    else if (notebook && chord === COMMANDS.scratch.keys?.[0] && !event.defaultPrevented)
      COMMANDS.scratch.run(notebook);
    else if (notebook && chord === COMMANDS.find.keys?.[0] && inColumn) COMMANDS.find.run(notebook);
    else return;
    event.preventDefault();
  });
}
