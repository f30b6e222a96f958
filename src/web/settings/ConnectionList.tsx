import { Pencil } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useState } from 'react';
import { type ConnectionView, LONGEST_NAME } from '../../protocol/connections.ts';
import { Visible } from '../../ui/code/index.ts';
import { spellInvisible } from '../../ui/code/invisible.ts';
import { Button, IconButton } from '../../ui/controls/index.ts';
import { describeAge } from '../../ui/duration.ts';
import { attempt, logFault } from '../attempt.ts';
import { call } from '../connection.ts';

/** The list is asked for again and again, because `sayso connect` adds to it without telling the server. */
const REFRESH_MS = 1000;

const KINDS: Record<ConnectionView['kind'], string> = {
  stored: 'Token',
  temporary: 'Token, until Sayso stops',
  stdio: 'sayso mcp',
  webmcp: 'WebMCP, in one browser tab',
};

export function ConnectionList({ onRevoked }: { onRevoked(connectionId: string): void }): ReactNode {
  const [connections, setConnections] = useState<readonly ConnectionView[]>();
  // The page says by itself when it has lost Sayso.
  const refresh = useCallback(() => call('agents.list', {}).then(setConnections, logFault), []);
  useEffect(() => {
    void refresh();
    const timer = setInterval(refresh, REFRESH_MS);
    return () => clearInterval(timer);
  }, [refresh]);
  const rename = (connectionId: string, name: string): Promise<unknown> =>
    attempt('agents.rename', { connectionId, name }).then(refresh);
  const revoke = async (connectionId: string): Promise<void> => {
    if (await attempt('agents.revoke', { connectionId })) onRevoked(connectionId);
    await refresh();
  };
  if (!connections) return null;
  return (
    <section className="connections" aria-label="Connections">
      <h3 className="settings-group small-print">Connections</h3>
      {connections.length === 0 ? (
        <p className="faint">No outside agent can reach this folder’s notebooks through Sayso yet.</p>
      ) : (
        <ul className="dialog-list">
          {connections.map((one) => (
            <Row key={one.id} {...one} onRename={(name) => rename(one.id, name)} onRevoke={() => revoke(one.id)} />
          ))}
        </ul>
      )}
    </section>
  );
}

interface RowProps extends ConnectionView {
  onRename(name: string): Promise<unknown>;
  onRevoke(): void;
}

function Row({ name, kind, lastUsedAt, onRename, onRevoke }: RowProps): ReactNode {
  const [draft, setDraft] = useState<string | null>(null);
  if (draft !== null) {
    return (
      <li>
        <form
          className="inline-form"
          onSubmit={(event) => {
            event.preventDefault();
            void onRename(draft).then(() => setDraft(null));
          }}
        >
          <input
            className="field"
            aria-label="Name"
            // biome-ignore lint/a11y/noAutofocus: it takes the place of the button that was just pressed
            autoFocus
            maxLength={LONGEST_NAME}
            value={draft}
            onFocus={(event) => event.target.select()}
            onChange={(event) => setDraft(event.target.value)}
          />
          <Button onClick={() => setDraft(null)}>Cancel</Button>
          <Button variant="primary" type="submit" disabled={!draft.trim()}>
            Save
          </Button>
        </form>
      </li>
    );
  }
  return (
    <li>
      <div>
        <Visible text={name} />
        <p className="small-print">
          {KINDS[kind]} · {lastUsedAt === null ? 'Not used yet' : `Used ${describeAge(lastUsedAt)}`}
        </p>
      </div>
      <IconButton small icon={Pencil} label={`Rename ${spellInvisible(name)}`} onClick={() => setDraft(name)} />
      <Button small aria-label={`Revoke ${spellInvisible(name)}`} onClick={onRevoke}>
        Revoke
      </Button>
    </li>
  );
}
