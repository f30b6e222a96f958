import { BookOpen, ChevronRight, CircleAlert, LoaderCircle, type LucideIcon, Play, Redo2, Undo2 } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { wordSubject } from '../../core/approval/card.ts';
import type { Step, StepAnswer } from '../../core/session/entries.ts';
import { SUBJECT_ICONS, SubjectView } from '../card/index.ts';
import { Worded } from '../card/Name.tsx';
import { Excerpt } from '../card/SubjectView.tsx';
import { Why } from '../card/Why.tsx';
import { describeAmendments } from '../card/wording.ts';
import { Ansi } from '../code/index.ts';
import { Button, IconButton } from '../controls/index.ts';
import { StepReport } from '../report/index.ts';
import { useOpened } from './opened.ts';
import { type OnTakeBack, Outcome, useTakingBack } from './undo.tsx';

const ALLOWED = { once: 'allowed', session: 'allowed for this session', folder: 'allowed in this folder' };

const UNDO = 'Undo this step';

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
        ? {
            word: 'denied',
            detail: [answer.reason && `“${answer.reason}”`, answer.sentTry && 'You sent the try’s report.']
              .filter(Boolean)
              .join(' '),
          }
        : { word: 'denied', detail: `By Sayso: ${answer.reason}` };
    case 'kept':
    case 'withdrawn':
      return { word: answer.kind };
  }
}

interface StepLineProps {
  readonly step: Step;
  readonly onTakeBack: OnTakeBack;
}

export function StepLine({ step, onTakeBack }: StepLineProps): ReactNode {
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
  const { undo } = step;
  const home = useRef<HTMLDivElement>(null);
  const redo = undo?.status === 'undone';
  const takingBack = useTakingBack({ id, redo }, onTakeBack, home);
  const press = { disabled: takingBack.isBusy, onClick: () => takingBack.start(false) };
  const hasWarnings = step.report?.rows.some(({ warnings }) => warnings.length > 0);
  const Line = opens ? 'button' : 'div';
  return (
    <div ref={home} className="step" data-status={status} data-undo={undo?.status} tabIndex={undo && -1}>
      <div className="step-head row">
        <Line className="step-line row" {...(opens && { type: 'button', 'aria-expanded': open, onClick: toggle })}>
          <Icon className={Icon === LoaderCircle ? 'spin' : undefined} />
          <span className="truncate">
            <Worded phrase={wording?.title === title ? wording.phrase : [title]} />
          </span>{' '}
          {opens && <ChevronRight className="chevron" />}
          <span className="step-answer small-print">
            {redo && <span>undone</span>}
            {said && !redo && <span>{wasStopped ? `${said.word}, then stopped` : said.word}</span>}
            {SPELLED_OUT.includes(status) && !(said && wasStopped) && <span className="step-status">{status}</span>}
          </span>
        </Line>
        {undo?.status === 'ready' && hasWarnings ? (
          <Button small icon={Undo2} {...press}>
            {UNDO}
          </Button>
        ) : (
          (undo?.status === 'ready' || undo?.canRedo) && (
            <IconButton small icon={redo ? Redo2 : Undo2} label={redo ? 'Redo this step' : UNDO} {...press} />
          )
        )}
      </div>
      {status !== 'waiting' && <Why text={step.why} />}
      {said?.detail && <p className="step-note small-print">{said.detail}</p>}
      {note?.split('\n').map((line) => (
        <p key={line} className={open ? 'step-note small-print' : 'step-note small-print truncate'}>
          {line}
        </p>
      ))}
      {undo && <Outcome outcome={undo} verb={redo ? 'Redo' : 'Undo'} takingBack={takingBack} className="step-note" />}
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
