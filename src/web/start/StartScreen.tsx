import { showDialog } from '../dialog.ts';
import './start.css';
import { Bot, ChevronsUpDown, CornerDownRight, type LucideIcon, NotebookText, Plug } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { MODE_LABELS } from '../../core/approval/modes.ts';
import { Button, Menu, MenuChoices, MenuItem, MenuLabel, MenuSeparator } from '../../ui/controls/index.ts';
import { MODE_CHOICES, MODE_ICONS } from '../../ui/modes/index.ts';
import { report } from '../attempt.ts';
import { reveal, useFront } from '../bridge.ts';
import { editDraft, focusMessageBox } from '../chat/drafts.ts';
import { call } from '../connection.ts';
import { pickMode } from '../sessions/modes.ts';
import { ApiKeyField } from '../settings/ApiKeyField.tsx';
import { useSettings } from '../settings/store.ts';
import { useStartChoices, useStartPicks } from './choices.ts';

const OPENERS = {
  withNotebook: ['Explain what this notebook does', 'Look for mistakes in the analysis', 'Suggest a next step'],
  without: ['Tell me what is in this folder', 'Start a notebook that explores the data here'],
};

export function StartScreen(): ReactNode {
  const { agent, mode, needsKey } = useStartChoices();
  const agents = useSettings((settings) => settings?.agents);
  const notebookPath = useFront((front) => front.notebookPath);
  return (
    <div className="start">
      <h2>What shall we work on?</h2>
      <p className="start-lead">The mode decides when the agent must ask you.</p>
      <div className="start-choices">
        <Choice label="Agent" icon={Bot} value={agent?.name ?? 'None'}>
          <MenuChoices
            value={agent?.id ?? null}
            choices={agents ?? []}
            onPick={(agentId) => useStartPicks.setState({ agentId })}
          />
          <MenuSeparator />
          <MenuItem onSelect={() => showDialog('SettingsDialog', {})}>Add an agent in Settings…</MenuItem>
        </Choice>
        <NotebookChoice current={notebookPath} />
        <Choice label="Mode" icon={MODE_ICONS[mode]} value={MODE_LABELS[mode].name}>
          <MenuChoices value={mode} choices={MODE_CHOICES} onPick={pickMode} />
        </Choice>
      </div>
      {needsKey ? <NoKey /> : <Openers texts={notebookPath ? OPENERS.withNotebook : OPENERS.without} />}
    </div>
  );
}

interface ChoiceProps {
  readonly label: string;
  readonly icon: LucideIcon;
  readonly value: string;
  onOpen?(): void;
  readonly children: ReactNode;
}

function Choice({ label, icon: Icon, value, onOpen, children }: ChoiceProps): ReactNode {
  const trigger = (
    <button type="button" className="start-choice row">
      <Icon />
      <span>{label}</span> <span className="start-value truncate">{value}</span>
      <ChevronsUpDown />
    </button>
  );
  return (
    <Menu trigger={trigger} align="end" onOpenChange={(open) => open && onOpen?.()}>
      {children}
    </Menu>
  );
}

/** A session is about the notebook in front, so picking one brings it there. */
function NotebookChoice({ current }: { readonly current: string | null }): ReactNode {
  const [paths, setPaths] = useState<readonly string[]>();
  const load = (): void =>
    void call('files.notebooks', {}).then(({ entries }) => setPaths(entries.map(({ path }) => path)), report);
  return (
    <Choice label="Notebook" icon={NotebookText} value={current ?? 'None'} onOpen={load}>
      {!paths?.length && <MenuLabel>{paths ? 'This folder has no notebooks yet.' : 'Looking…'}</MenuLabel>}
      <MenuChoices
        value={current}
        choices={paths?.map((path) => ({ id: path, name: path })) ?? []}
        onPick={(notebookPath) => reveal.emit({ notebookPath })}
      />
    </Choice>
  );
}

function Openers({ texts }: { readonly texts: readonly string[] }): ReactNode {
  const use = (text: string): void => {
    editDraft(undefined, { text });
    focusMessageBox.emit();
  };
  return (
    <div className="start-openers">
      {texts.map((text) => (
        <Button key={text} variant="quiet" icon={CornerDownRight} onClick={() => use(text)}>
          {text}
        </Button>
      ))}
    </div>
  );
}

function NoKey(): ReactNode {
  return (
    <div className="start-key">
      <h3>Add an API key to chat with Claude</h3>
      <p>
        Paste a key from the Anthropic Console, or start Sayso with <code>ANTHROPIC_API_KEY</code> set.
      </p>
      <ApiKeyField onSaved={() => focusMessageBox.emit()} />
      <h3>Or bring the agent that you already use</h3>
      <p>Claude Code, Codex, Gemini CLI, Cursor and others can work here, and meet the same cards.</p>
      <Button icon={Plug} onClick={() => showDialog('ConnectDialog', {})}>
        Connect an agent
      </Button>
    </div>
  );
}
