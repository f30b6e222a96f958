import { BookOpen, ChevronRight, CircleAlert, LoaderCircle, type LucideIcon, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { wordSubject } from '../../core/approval/card.ts';
import type { Step, StepAnswer } from '../../core/session/entries.ts';
import { SUBJECT_ICONS, SubjectView } from '../card/index.ts';
import { Worded } from '../card/Name.tsx';
import { Excerpt } from '../card/SubjectView.tsx';
import { Why } from '../card/Why.tsx';
import { describeAmendments } from '../card/wording.ts';
import { Ansi } from '../code/index.ts';
import { StepReport } from '../report/index.ts';
import { useOpened } from './opened.ts';

const ALLOWED = { once: 'allowed', session: 'allowed for this session', folder: 'allowed in this folder' };

const SPELLED_OUT: readonly Step['status'][] = ['waiting', 'failed', 'stopped'];

function iconOf({ status, subject }: Step): LucideIcon {
  if (status === 'working' || status === 'running') return LoaderCircle;
  if (status === 'failed') return CircleAlert;
  if (subject?.kind === 'cells' && subject.changes.length === 0) return Play;
  return subject ? SUBJECT_ICONS[subject.kind] : BookOpen;
}

/** The word on the step's line, and what goes under it. */
function describeAnswer(answer: StepAnswer, subject: Step['subject']): { word: string; detail?: string | null } {
  switch (answer.kind) {
    case 'allowed':
      return { word: ALLOWED[answer.scope], detail: describeAmendments(subject) };
    case 'rule':
      return { word: 'by a rule', detail: `Rule: ${answer.rule}` };
    case 'denied':
      return answer.by === 'person'
        ? { word: 'denied', detail: answer.reason && `“${answer.reason}”` }
        : { word: 'denied', detail: `By Sayso: ${answer.reason}` };
    case 'withdrawn':
      return { word: 'withdrawn' };
  }
}

export function StepLine({ step }: { readonly step: Step }): ReactNode {
  const { id, title, answer, subject, output } = step;
  // To the agent a cancelled call is an error, but nothing went wrong.
  const status = answer?.kind === 'withdrawn' ? 'done' : step.status;
  const [open, toggle] = useOpened(id);
  const Icon = iconOf({ ...step, status });
  const said = answer && describeAnswer(answer, subject);
  const note = step.note ?? (status === 'failed' && !open ? output?.split('\n', 1)[0] : undefined);
  const wording = subject && wordSubject(subject);
  const wasStopped = status === 'stopped';
  const opens = Boolean(subject || output || step.report);
  const Line = opens ? 'button' : 'div';
  return (
    <div className="step" data-status={status}>
      <Line className="step-line row" {...(opens && { type: 'button', 'aria-expanded': open, onClick: toggle })}>
        <Icon className={Icon === LoaderCircle ? 'spin' : undefined} />
        <span className="truncate">
          <Worded phrase={wording?.title === title ? wording.phrase : [title]} />
        </span>{' '}
        {opens && <ChevronRight className="chevron" />}
        <span className="step-answer small-print">
          {said && <span>{wasStopped ? `${said.word}, then stopped` : said.word}</span>}
          {SPELLED_OUT.includes(status) && !(said && wasStopped) && <span className="step-status">{status}</span>}
        </span>
      </Line>
      {status !== 'waiting' && <Why text={step.why} />}
      {said?.detail && <p className="step-note small-print">{said.detail}</p>}
      {note?.split('\n').map((line) => (
        <p key={line} className={open ? 'step-note small-print' : 'step-note small-print truncate'}>
          {line}
        </p>
      ))}
      {open && (subject || output) && (
        <div className="step-detail">
          {subject && <SubjectView subject={subject} />}
          {output && (
            <Excerpt title={status === 'failed' && !step.note ? 'Error' : 'Result'}>
              <pre className="code">
                <Ansi text={output} />
              </pre>
            </Excerpt>
          )}
        </div>
      )}
      <StepReport step={step} isOpen={open} />
    </div>
  );
}
