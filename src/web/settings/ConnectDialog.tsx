import { Check, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Result } from '../../protocol/calls.ts';
import { AGENT_NAMES, OUTSIDE_AGENTS, type OutsideAgent } from '../../protocol/connections.ts';
import { Code } from '../../ui/code/index.ts';
import { Button, Dialog } from '../../ui/controls/index.ts';
import { report } from '../attempt.ts';
import { call } from '../connection.ts';
import { closeDialog } from '../dialog.ts';
import { ConnectionList } from './ConnectionList.tsx';
import { Segments } from './fields.tsx';

type Choice = OutsideAgent | 'browser';

const CHOICES: readonly { id: Choice; name: string }[] = [
  ...OUTSIDE_AGENTS.map((id) => ({ id, name: AGENT_NAMES[id] })),
  { id: 'browser', name: 'Browser' },
];

type SetUp = Result<'agents.connect'> & { readonly agent: OutsideAgent };

export function ConnectDialog(): ReactNode {
  const [choice, setChoice] = useState<Choice | null>(null);
  // Each request makes a token, so none is made before the person picks, and none twice.
  const [setUps, setSetUps] = useState<readonly SetUp[]>([]);
  const setUp = setUps.find(({ agent }) => agent === choice);
  const pick = (agent: Choice): void => {
    setChoice(agent);
    if (agent === 'browser' || setUps.some((known) => known.agent === agent)) return;
    call('agents.connect', { agent }).then((made) => setSetUps((known) => [...known, { ...made, agent }]), report);
  };
  const forget = (revokedId: string): void => {
    if (setUp?.connectionId === revokedId) setChoice(null);
    setSetUps((known) => known.filter(({ connectionId }) => connectionId !== revokedId));
  };
  return (
    <Dialog
      title="Connect an agent"
      description="You talk to it in its own app. It gets a session here, and what it wants to do to a notebook comes to you as a card."
      wide
      onClose={closeDialog}
    >
      <Segments label="Agent" value={choice} choices={CHOICES} onPick={pick} />
      {choice === null && <p className="connect-note faint">Pick your agent to see its set-up.</p>}
      {choice === 'browser' && <WebMcpNote />}
      {setUp && <Instructions key={choice} {...setUp} />}
      <ConnectionList onRevoked={forget} />
    </Dialog>
  );
}

function Instructions({ where, config }: SetUp): ReactNode {
  const [copied, setCopied] = useState(false);
  return (
    <>
      <p className="connect-note">{where}</p>
      <div className="connect-config">
        <Code source={config} language={config.startsWith('{') ? 'json' : undefined} />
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

function WebMcpNote(): ReactNode {
  return (
    <>
      {'modelContext' in document ? (
        <p className="connect-note">
          This page offers its tools over WebMCP, so there is nothing to set up. Ask your browser’s agent to work on the
          notebook.
        </p>
      ) : (
        <p className="connect-note">
          This browser has no WebMCP. In Chrome, turn on <code>chrome://flags/#enable-webmcp-testing</code> and start it
          again. The page then offers its tools to the browser’s agent.
        </p>
      )}
      <p className="connect-note faint">
        No tool can answer a card. But an agent that your browser lets click in this page can press any button, as you
        can.
      </p>
    </>
  );
}
