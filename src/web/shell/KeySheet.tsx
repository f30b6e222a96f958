import type { ReactNode } from 'react';
import { Dialog, Kbd } from '../../ui/controls/index.ts';
import { commands } from '../bridge.ts';
import { closeDialog } from '../dialog.ts';

const CARD = 'A card, from the empty message box';
const BOX = 'Message box';

const BUILT_IN = [
  { group: CARD, title: 'Yes, to this request only', keys: 'Enter' },
  { group: CARD, title: 'Always this session', keys: 'Mod-Enter' },
  { group: CARD, title: 'Deny', keys: 'Escape' },
  { group: CARD, title: 'Move up to the card', keys: 'ArrowUp' },
  { group: BOX, title: 'Send, or queue', keys: 'Enter' },
  { group: BOX, title: 'New line', keys: 'Shift-Enter' },
  { group: BOX, title: 'Next mode', keys: 'Shift-Tab' },
  { group: BOX, title: 'Choose a mode', keys: '/mode' },
  { group: BOX, title: 'Leave the box', keys: 'Tab' },
];

export function KeySheet(): ReactNode {
  const rows = [...BUILT_IN, ...commands.flatMap(({ group, title, keys }) => (keys ? { group, title, keys } : []))];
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
