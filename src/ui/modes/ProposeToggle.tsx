import type { ReactNode } from 'react';
import { MODE_LABELS } from '../../core/approval/modes.ts';
import { editsAskFirst, type SessionSummary } from '../../core/session/summary.ts';
import { Button, Tooltip } from '../controls/index.ts';
import { MODE_ICONS } from './ModeMenu.tsx';

/** Ask to run and Plan are neither Propose nor Direct mode, so the button names them. */
const LABELS = { manual: 'Propose mode', ask: 'Ask-to-run mode', auto: 'Direct mode', plan: 'Plan mode' };

export function ProposeToggle({
  session,
  onToggle,
}: {
  readonly session: SessionSummary;
  onToggle(): void;
}): ReactNode {
  const proposing = editsAskFirst(session);
  const editsByRule = session.mode === 'manual' && !proposing;
  const shown = editsByRule ? 'auto' : session.mode;
  const now = editsByRule ? 'Edits don’t ask' : MODE_LABELS[shown].description;
  const explanation = proposing
    ? 'Edits ask first. Click to switch to Auto, where changes and runs happen at once.'
    : `${now}. Click to switch to Manual, where each change asks first.`;
  return (
    <Tooltip text={explanation}>
      <Button small icon={MODE_ICONS[shown]} className="propose-toggle" onClick={onToggle}>
        {LABELS[shown]}
      </Button>
    </Tooltip>
  );
}
