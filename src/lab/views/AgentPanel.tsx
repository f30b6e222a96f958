import { Square } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import type { Card } from '../../core/approval/card.ts';
import { rerunsDependents } from '../../core/notebook/cell.ts';
import { canBeStopped, editsAskFirst } from '../../core/session/summary.ts';
import { ApprovalCard, answerForKey, useCardGuard } from '../../ui/card/index.ts';
import { Visible } from '../../ui/code/index.ts';
import { Button } from '../../ui/controls/index.ts';
import { ChangedCells, HistoryList, StepLine } from '../../ui/history/index.ts';
import { ModeMenu, ProposeToggle } from '../../ui/modes/index.ts';
import { SessionRulesDialog } from '../../ui/modes/rule-lists.tsx';
import { type ReportHost, ReportHostContext } from '../../ui/report/index.ts';
import { drawChart } from '../chart-picture.ts';
import type { Host } from '../host.ts';
import type { LabNotebook } from '../notebook/notebook.ts';
import { restore } from '../restore.ts';
import { showBanner } from './banner-scroll.ts';
import { useCardProps } from './card-props.ts';
import { RunQuestion } from './RunQuestion.tsx';
import { useSignals } from './root.tsx';

interface HostProps {
  readonly host: Host;
}

export function AgentPanel({ host }: HostProps): ReactNode {
  const { session, gate } = host;
  useSignals(session.changed, gate.cards.changed, host.warned);
  const { summary } = session;
  const [rulesShown, setRulesShown] = useState(false);
  const [card, ...later] = gate.cards.all;
  const front = useFrontNotebook(host);
  return (
    <>
      <header className="row">
        <h2>Agent</h2>
        <ProposeToggle session={summary} onToggle={() => session.setProposeMode(!editsAskFirst(summary))} />
      </header>
      {host.warnings.map((text) => (
        <p key={text} className="sayso-text" role="alert">
          {text}
        </p>
      ))}
      <Steps host={host} />
      <footer className="stack">
        <p className="visually-hidden" aria-live="polite">
          {card && `${card.agentName} is waiting for an answer.`}
        </p>
        {card && <FrontCard key={card.id} host={host} card={card} later={later} frontPath={front?.path} />}
        <div className="mode-bar row">
          <ModeMenu
            mode={summary.mode}
            grants={summary.grants}
            rules={summary.rules}
            stopsOnLoss={summary.stopsOnLoss}
            onPick={(mode) => session.setMode(mode)}
            onStopOnLoss={(stopsOnLoss) => session.update({ stopsOnLoss })}
            onShowRules={() => setRulesShown(true)}
          />
          {canBeStopped(summary) && (
            <Button small icon={Square} onClick={() => gate.stop(session)}>
              Stop
            </Button>
          )}
        </div>
        {front && <RerunSwitch notebook={front} />}
      </footer>
      {rulesShown && (
        <SessionRulesDialog
          session={summary}
          onRemove={(ruleId) => session.removeRule(ruleId)}
          onClose={() => setRulesShown(false)}
        />
      )}
      <RunQuestion host={host} />
    </>
  );
}

export function NoWebMcp(): ReactNode {
  return (
    <>
      <header className="row">
        <h2>Agent</h2>
      </header>
      <div className="sayso-text">
        <p>This browser has no WebMCP, so no agent can work here. Notebooks work as usual.</p>
        <p>
          To turn it on in Chrome or Chromium, enable <code>chrome://flags/#enable-webmcp-testing</code> and restart the
          browser, or start it with <code>--enable-features=WebMCP</code>.
        </p>
        {!isSecureContext && <p>The page also has to come from localhost or over HTTPS, and this one doesn’t.</p>}
      </div>
    </>
  );
}

function Steps({ host }: HostProps): ReactNode {
  const { session, workspace, pages } = host;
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
            {entry.kind === 'step' && <StepLine step={entry} onTakeBack={(wish) => restore(host, wish)} />}
            {entry.kind === 'notice' && <p className="sayso-notice">{entry.text}</p>}
            {entry.kind === 'changes' && (
              <ChangedCells
                changes={entry}
                onTakeBack={(wish) => restore(host, wish)}
                onShowCell={reportHost.showCell}
              />
            )}
          </div>
        )}
      >
        {entries.length === 0 && (
          <p className="history-empty">What your browser’s agent does shows here, step by step.</p>
        )}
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
        answered={host.session.summary.answered}
        next={later.map(({ question }) => question)}
      />
    </div>
  );
}

function useFrontNotebook({ jupyter: { tracker }, workspace, pages }: Host): LabNotebook | undefined {
  const [, setView] = useState(tracker.currentWidget);
  useSignals(workspace.opened, workspace.removed);
  useEffect(() => {
    const follow = (): void => setView(tracker.currentWidget);
    tracker.currentChanged.connect(follow);
    return () => void tracker.currentChanged.disconnect(follow);
  }, [tracker]);
  return workspace.find(pages.frontPath ?? '');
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
