import type { ReactNode } from 'react';
import { Dialog, Kbd } from '../../ui/controls/index.ts';
import { commands } from '../bridge.ts';
import { closeDialog } from '../dialog.ts';

/** By group, the keys that stand for no command: the message box and the editor bind them. */
const OTHER_KEYS = {
  'A card, from the empty message box': {
    Enter: 'Yes, to this request only',
    'Mod-Enter': 'Always this session',
    Escape: 'Deny',
    ArrowUp: 'Move up to the card',
  },
  'Message box': {
    Enter: 'Send, or queue',
    'Shift-Enter': 'New line',
    'Shift-Tab': 'Next mode',
    '/mode': 'Choose a mode',
    Tab: 'Leave the box',
  },
  'While editing a cell': {
    Escape: 'Leave for command mode',
    Tab: 'Complete, or indent',
    'Shift-Tab': 'Show help, or dedent',
    'Mod-/': 'Comment or uncomment',
    'Mod-]': 'Indent',
    'Mod-[': 'Dedent',
    'Alt-ArrowUp': 'Move the line up',
    'Alt-ArrowDown': 'Move the line down',
    'Mod-D': 'Select the next occurrence too',
    'Mod-Shift-L': 'Select every occurrence',
    'Mod-Z': 'Undo typing',
  },
};

export function KeySheet(): ReactNode {
  const others = Object.entries(OTHER_KEYS).flatMap(([group, titles]) =>
    Object.entries(titles).map(([keys, title]) => ({ group, title, keys })),
  );
  const rows = [...others, ...commands.flatMap(({ group, title, keys }) => (keys ? { group, title, keys } : []))];
  return (
    <Dialog title="Keyboard shortcuts" wide onClose={closeDialog}>
      <div className="key-sheet">
        {[...Map.groupBy(rows, ({ group }) => group)].map(([group, members]) => (
          <section key={group}>
            <h3 className="small-print">{group}</h3>
            {members.map(({ title, keys }) => (
              <p key={title} className="row">
                {title} <Kbd keys={keys} />
              </p>
            ))}
          </section>
        ))}
      </div>
    </Dialog>
  );
}
