import { ChevronDown, Plug, Square } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { Card } from '../../core/approval/card.ts';
import { rerunsDependents } from '../../core/notebook/cell.ts';
import type { Session } from '../../core/session/session.ts';
import { canBeStopped, editsAskFirst } from '../../core/session/summary.ts';
import { ApprovalCard, answerForKey, useCardGuard } from '../../ui/card/index.ts';
import { Visible } from '../../ui/code/index.ts';
import { spellInvisible } from '../../ui/code/invisible.ts';
import { Button, IconButton, Menu, MenuChoices } from '../../ui/controls/index.ts';
import { ChangedCells, HistoryList, StepLine } from '../../ui/history/index.ts';
import { ModeMenu, ProposeToggle } from '../../ui/modes/index.ts';
import { SessionRulesDialog } from '../../ui/modes/rule-lists.tsx';
import { type ReportHost, ReportHostContext } from '../../ui/report/index.ts';
import { drawChart } from '../chart-picture.ts';
import type { Host } from '../host.ts';
import type { LabNotebook } from '../notebook/notebook.ts';
import type { PairedAgents } from '../relay/paired-agents.ts';
import { restore } from '../restore.ts';
import { showBanner } from './banner-scroll.ts';
import { ConnectDialog, ConnectSection } from './Connect.tsx';
import { useCardProps } from './card-props.ts';
import { useFrontNotebook } from './front-notebook.ts';
import { RunQuestion } from './RunQuestion.tsx';
import { useSignals } from './root.tsx';

const ACTIVITIES = { idle: 'Connected', working: 'Working', waiting: 'Waiting for you' };

interface HostProps {
  readonly host: Host;
}

interface PairedProps {
  readonly paired: PairedAgents;
}

interface SessionProps extends HostProps {
  readonly session: Session;
}

export function AgentPanel({ host, paired }: HostProps & PairedProps): ReactNode {
  const { gate } = host;
  useSignals(host.front.changed, gate.cards.changed, host.warned, paired.changed);
  const session = host.front.current;
  const [connecting, setConnecting] = useState(false);
  const [card, ...later] = gate.cards.all;
  const front = useFrontNotebook(host);
  const problems = session ? paired.all.flatMap(({ name, problem }) => (problem ? `${name}: ${problem}` : [])) : [];
  return (
    <>
      <header className="row">
        <h2>Agent</h2>
        {session && (
          <>
            <SessionMenu host={host} session={session} />
            {!host.front.hasLeft(session) && (
              <ProposeToggle
                session={session.summary}
                onToggle={() => session.setProposeMode(!editsAskFirst(session.summary))}
              />
            )}
            <IconButton small icon={Plug} label="Connect an agent" onClick={() => setConnecting(true)} />
          </>
        )}
      </header>
      {[...host.warnings, ...problems].map((text) => (
        <p key={text} className="sayso-text" role="alert">
          {text}
        </p>
      ))}
      {session ? <Steps key={session.id} host={host} session={session} /> : <ConnectSection paired={paired} />}
      <footer className="stack">
        <p className="visually-hidden" aria-live="polite">
          {card && `${card.agentName} is waiting for an answer.`}
        </p>
        {card && card.sessionId !== session?.id && (
          <p className="small-print">
            From <Visible text={card.agentName} />:
          </p>
        )}
        {card && <FrontCard key={card.id} host={host} card={card} later={later} frontPath={front?.path} />}
        {/* A menu that is open goes with its session, so that no other gets the mode. */}
        {session && <ModeBar key={session.id} host={host} session={session} />}
        {front && <RerunSwitch notebook={front} />}
      </footer>
      {connecting && <ConnectDialog paired={paired} onClose={() => setConnecting(false)} />}
      <RunQuestion host={host} />
    </>
  );
}

export function PanelWithoutHost({ paired }: PairedProps): ReactNode {
  return (
    <>
      <header className="row">
        <h2>Agent</h2>
      </header>
      <ConnectSection paired={paired} />
    </>
  );
}

function SessionMenu({ host: { sessions, front }, session }: SessionProps): ReactNode {
  const name = <Visible text={session.state.agentName} />;
  // By itself, the browser's agent needs no name.
  if (sessions.all.length === 1) return <p className="sayso-session truncate">{document.modelContext ? '' : name}</p>;
  const choices = sessions.all.map((each) => ({
    id: each.id,
    name: spellInvisible(each.state.agentName),
    description: front.hasLeft(each) ? 'Disconnected' : ACTIVITIES[each.summary.activity],
  }));
  return (
    <div className="sayso-session">
      <Menu
        trigger={
          <Button small variant="quiet" aria-label={`Session: ${spellInvisible(session.state.agentName)}`}>
            <span className="truncate">{name}</span>
            <ChevronDown />
          </Button>
        }
      >
        <MenuChoices value={session.id} choices={choices} onPick={(id) => front.pick(sessions.get(id))} />
      </Menu>
    </div>
  );
}

function ModeBar({ host: { gate, front }, session }: SessionProps): ReactNode {
  const { summary } = session;
  const [rulesShown, setRulesShown] = useState(false);
  return (
    <div className="mode-bar row">
      {!front.hasLeft(session) && (
        <ModeMenu
          mode={summary.mode}
          grants={summary.grants}
          rules={summary.rules}
          stopsOnLoss={summary.stopsOnLoss}
          onPick={(mode) => session.setMode(mode)}
          onStopOnLoss={(stopsOnLoss) => session.update({ stopsOnLoss })}
          onShowRules={() => setRulesShown(true)}
        />
      )}
      {canBeStopped(summary) && (
        <Button small icon={Square} onClick={() => gate.stop(session)}>
          Stop
        </Button>
      )}
      {rulesShown && (
        <SessionRulesDialog
          session={summary}
          onRemove={(ruleId) => session.removeRule(ruleId)}
          onClose={() => setRulesShown(false)}
        />
      )}
    </div>
  );
}

function Steps({ host, session }: SessionProps): ReactNode {
  const { workspace, pages } = host;
  useSignals(session.recorded);
  const { entries } = session;
  const reportHost = useMemo(
    (): ReportHost => ({
      readOutputs: async (key) => session.shelf.read(key) ?? null,
      drawChart,
      async showCell({ notebookPath, cellId }) {
        await workspace.open(notebookPath);
        pages.show(notebookPath, { activate: true, focus: { cellId } });
      },
    }),
    [session, workspace, pages],
  );
  return (
    <ReportHostContext value={reportHost}>
      <HistoryList
        entries={entries}
        renderEntry={(entry) => (
          <div key={entry.id}>
            {entry.kind === 'step' && <StepLine step={entry} onTakeBack={(wish) => restore(host, session, wish)} />}
            {entry.kind === 'notice' && <p className="sayso-notice">{entry.text}</p>}
            {entry.kind === 'changes' && (
              <ChangedCells
                changes={entry}
                onTakeBack={(wish) => restore(host, session, wish)}
                onShowCell={reportHost.showCell}
              />
            )}
          </div>
        )}
      >
        {entries.length === 0 && <p className="history-empty">What this agent does shows here, step by step.</p>}
      </HistoryList>
    </ReportHostContext>
  );
}

interface FrontCardProps extends HostProps {
  readonly card: Card;
  readonly later: readonly Card[];
  readonly frontPath: string | undefined;
}

function FrontCard({ host, card, later, frontPath }: FrontCardProps): ReactNode {
  const guard = useCardGuard(card);
  const props = useCardProps(host, card, guard.ready);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: after a click on the card's background, the keys answer it
    <div
      className="sayso-front stack"
      tabIndex={-1}
      onKeyDown={({ target, currentTarget, nativeEvent }) => {
        const answer = target === currentTarget && answerForKey(nativeEvent, card, props.draft, guard);
        if (answer) props.onAnswer(answer);
      }}
    >
      <ApprovalCard
        {...props}
        frontPath={frontPath}
        onFind={() => showBanner(host, card)}
        answered={host.sessions.get(card.sessionId).summary.answered}
        next={later.map(({ question }) => question)}
      />
    </div>
  );
}

function RerunSwitch({ notebook: { document, mirror, path } }: { readonly notebook: LabNotebook }): ReactNode {
  useSignals(document.changed);
  return (
    <label className="sayso-switch row">
      <input
        type="checkbox"
        checked={rerunsDependents(document.metadata)}
        onChange={({ target }) => mirror.setRerunning(target.checked)}
      />
      <span className="truncate">
        Re-run dependent cells in <Visible text={path.split('/').at(-1) ?? path} />
      </span>
    </label>
  );
}
