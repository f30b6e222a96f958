import { Command as Cmdk, defaultFilter } from 'cmdk';
import { Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Dialog, Kbd } from '../../ui/controls/index.ts';
import { type Command, commands } from '../bridge.ts';
import { closeDialog } from '../dialog.ts';
import { goToSession } from '../sessions/commands.ts';
import { useSessions } from '../sessions/store.ts';

function availableCommands(): Command[] {
  const sessions = useSessions.getState().sessions.filter((session) => !session.closed);
  return [
    ...commands.filter((command) => command.isEnabled?.() ?? true),
    ...sessions.map(({ id, title }) => ({ id, title, group: 'Go to session', run: () => goToSession(id) })),
  ];
}

/** An id counts only once it is clearly being typed: nearly any few letters occur in some id. */
function score(id: string, search: string, [title = '']: string[] = []): number {
  return /[:-]/.test(search) && id.includes(search) ? 1 : defaultFilter(title, search);
}

export function Palette(): ReactNode {
  const [available] = useState(availableCommands);
  const [search, setSearch] = useState('');
  const item = (command: Command): ReactNode => (
    <Cmdk.Item
      key={command.id}
      className="menu-item"
      value={command.id}
      keywords={[command.title]}
      onSelect={() => {
        closeDialog();
        // After the dialog has handed the keyboard back, so that the command acts where the person was.
        requestAnimationFrame(() => setTimeout(command.run));
      }}
    >
      <span className="menu-text">{command.title}</span>
      {command.keys && <Kbd keys={command.keys} decorative />}
    </Cmdk.Item>
  );
  return (
    <Dialog title="Command palette" wide bare onClose={closeDialog}>
      <Cmdk className="palette" label="Command" filter={score} loop vimBindings={false}>
        <div className="palette-search row">
          <Search />
          <Cmdk.Input placeholder="Type a command" value={search} onValueChange={setSearch} />
        </div>
        <Cmdk.List>
          <Cmdk.Empty>No command matches.</Cmdk.Empty>
          {search
            ? available.map(item)
            : [...Map.groupBy(available, ({ group }) => group)].map(([group, members]) => (
                <Cmdk.Group key={group} heading={group}>
                  {members.map(item)}
                </Cmdk.Group>
              ))}
        </Cmdk.List>
      </Cmdk>
    </Dialog>
  );
}
