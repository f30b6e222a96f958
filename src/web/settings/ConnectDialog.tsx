import { Check, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { OutsideAgent, Result } from '../../protocol/calls.ts';
import { Code } from '../../ui/code/index.ts';
import { Button, Dialog } from '../../ui/controls/index.ts';
import { report } from '../attempt.ts';
import { call } from '../connection.ts';
import { closeOverlay } from '../shell/overlay.ts';
import { Segments } from './fields.tsx';

const NAMES: Record<OutsideAgent, string> = {
  'claude-code': 'Claude Code',
  codex: 'Codex',
  gemini: 'Gemini CLI',
  cursor: 'Cursor',
  vscode: 'VS Code',
  opencode: 'opencode',
};

const CHOICES = Object.entries(NAMES).map(([id, name]) => ({ id: id as OutsideAgent, name }));

type SetUp = Result<'agents.connect'>;

export function ConnectDialog(): ReactNode {
  const [agent, setAgent] = useState<OutsideAgent | null>(null);
  // Each request makes a token, so none is made before the person picks, and none twice.
  const [setUps, setSetUps] = useState<Partial<Record<OutsideAgent, SetUp>>>({});
  const pick = (agent: OutsideAgent): void => {
    setAgent(agent);
    if (setUps[agent]) return;
    call('agents.connect', { agent }).then((setUp) => setSetUps((known) => ({ ...known, [agent]: setUp })), report);
  };
  const setUp = agent && setUps[agent];
  return (
    <Dialog
      title="Connect an outside agent"
      description="You talk to it in its own app. It gets a session here, and what it wants to do to a notebook comes to you as a card."
      wide
      onClose={closeOverlay}
    >
      <Segments label="Agent" value={agent} choices={CHOICES} onPick={pick} />
      {setUp ? (
        <Instructions key={agent} {...setUp} />
      ) : (
        <p className="connect-note faint">Pick your agent to see its set-up.</p>
      )}
    </Dialog>
  );
}

function Instructions({ where, config }: SetUp): ReactNode {
  const [copied, setCopied] = useState(false);
  return (
    <>
      <p className="connect-note">{where}</p>
      <div className="connect-config">
        <Code source={config.trimEnd()} language={config.startsWith('{') ? 'json' : undefined} />
        <Button
          small
          icon={copied ? Check : Copy}
          onClick={() => navigator.clipboard.writeText(config).then(() => setCopied(true), report)}
        >
          {copied ? 'Copied' : 'Copy'}
        </Button>
      </div>
      <p className="connect-note faint">
        Its token opens the notebook tools, and can’t answer a card. The agent’s own tools, such as its shell, stay
        under its own rules.
      </p>
    </>
  );
}
