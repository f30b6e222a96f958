import { Pencil, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { newId } from '../../core/text.ts';
import type { AcpAgent, SettingsView } from '../../protocol/settings.ts';
import { Button, IconButton, Menu, MenuItem, MenuSeparator } from '../../ui/controls/index.ts';
import { attempt } from '../attempt.ts';
import { Setting } from './fields.tsx';

interface AcpAgentsProps {
  readonly agents: readonly AcpAgent[];
  readonly presets: SettingsView['presets'];
}

export function AcpAgents({ agents, presets }: AcpAgentsProps): ReactNode {
  const [editing, setEditing] = useState<AcpAgent>();
  const store = (acpAgents: AcpAgent[]): Promise<boolean> => attempt('settings.update', { acpAgents });
  const save = async (agent: AcpAgent): Promise<void> => {
    const byId = new Map([...agents, agent].map((one) => [one.id, one]));
    if (await store([...byId.values()])) setEditing(undefined);
  };
  const add = (
    <Menu align="end" trigger={<Button icon={Plus}>Add agent</Button>}>
      {presets.map((preset) => (
        <MenuItem key={preset.name} onSelect={() => setEditing({ ...preset, id: newId() })}>
          {preset.name}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem onSelect={() => setEditing({ id: newId(), name: '', command: '', preset: null })}>
        Another agent
      </MenuItem>
    </Menu>
  );
  return (
    <Setting
      name="Other agents in the chat"
      help="Any installed agent that speaks the Agent Client Protocol."
      control={add}
    >
      {agents.length > 0 && (
        <ul className="dialog-list">
          {agents.map((agent) => (
            <li key={agent.id}>
              <span>
                {agent.name} <code className="faint">{agent.command}</code>
              </span>
              <IconButton small icon={Pencil} label={`Change ${agent.name}`} onClick={() => setEditing(agent)} />
              <IconButton
                small
                icon={Trash2}
                label={`Remove ${agent.name}`}
                onClick={() => store(agents.filter((other) => other !== agent))}
              />
            </li>
          ))}
        </ul>
      )}
      {editing && <AgentForm agent={editing} onChange={setEditing} onSave={save} />}
    </Setting>
  );
}

interface AgentFormProps {
  readonly agent: AcpAgent;
  /** With nothing, the form closes. */
  onChange(agent?: AcpAgent): void;
  onSave(agent: AcpAgent): void;
}

function AgentForm({ agent, onChange, onSave }: AgentFormProps): ReactNode {
  const [name, command] = [agent.name.trim(), agent.command.trim()];
  return (
    <form
      className="inline-form"
      onSubmit={(event) => {
        event.preventDefault();
        onSave({ ...agent, name, command });
      }}
    >
      <input
        className="field settings-agent-name"
        aria-label="Name"
        placeholder="Name"
        value={agent.name}
        onChange={(event) => onChange({ ...agent, name: event.target.value })}
      />
      <input
        className="field settings-agent-command"
        aria-label="Command"
        placeholder="Command that starts it"
        spellCheck={false}
        value={agent.command}
        onChange={(event) => onChange({ ...agent, command: event.target.value })}
      />
      <Button onClick={() => onChange()}>Cancel</Button>
      <Button variant="primary" type="submit" disabled={!name || !command}>
        Save agent
      </Button>
    </form>
  );
}
