import { ChevronDown, Hand, ListChecks, type LucideIcon, PencilLine, Shield, ShieldCheck, Zap } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { MODE_LABELS, MODES, type Mode } from '../../core/approval/modes.ts';
import { type StandingRule, standingRules } from '../../core/approval/standing.ts';
import { runsUnasked, type SessionSummary } from '../../core/session/summary.ts';
import { counted, listOf } from '../../core/text.ts';
import { spellInvisible } from '../code/invisible.ts';
import { Button, IconButton, Menu, MenuChoices, Tooltip } from '../controls/index.ts';

export const MODE_CHOICES = MODES.map((id) => ({ id, ...MODE_LABELS[id] }));
export const MODE_ICONS: Record<Mode, LucideIcon> = { manual: Hand, ask: PencilLine, auto: Zap, plan: ListChecks };

const STOP_ME = 'Stop me if data is lost';
const WHAT_STOP_ME_DOES = 'With it on, a run that didn’t ask and has a warning waits for Keep or Undo.';

interface ModeMenuProps
  extends Pick<SessionSummary, 'mode' | 'grants' | 'rules' | 'stopsOnLoss'>,
    Pick<ComponentProps<typeof Menu>, 'open' | 'onOpenChange' | 'onCloseAutoFocus'> {
  onPick(mode: Mode): void;
  onStopOnLoss(on: boolean): void;
  /** Absent where there is no session yet. */
  onShowRules?(): void;
  /** What the host adds to the menu. */
  readonly children?: ReactNode;
}

/** The four modes, the switch for lost data, and a line on what goes without asking. It belongs in a `.mode-bar`. */
export function ModeMenu(props: ModeMenuProps): ReactNode {
  const { mode, grants, rules, stopsOnLoss = false, onPick, onStopOnLoss, onShowRules, children, ...menu } = props;
  const standing = standingRules({ mode, grants, rules });
  const trigger = (
    <Button small variant="quiet" icon={MODE_ICONS[mode]} className="mode-button">
      {MODE_LABELS[mode].name}
      <ChevronDown />
    </Button>
  );
  return (
    <>
      <Menu trigger={trigger} side="top" {...menu}>
        <MenuChoices value={mode} choices={MODE_CHOICES} onPick={onPick} />
        {children}
      </Menu>
      <Tooltip text={`${STOP_ME}: ${stopsOnLoss ? 'on' : 'off'}. ${WHAT_STOP_ME_DOES}`}>
        <IconButton
          bare
          small
          role="switch"
          aria-checked={stopsOnLoss}
          className="loss-switch"
          icon={stopsOnLoss ? ShieldCheck : Shield}
          label={STOP_ME}
          onClick={() => onStopOnLoss(!stopsOnLoss)}
        />
      </Tooltip>
      <span className="mode-note small-print" aria-live="polite">
        {describeMode(mode, standing)}
        {stopsOnLoss && runsUnasked(props) && '. Stops if data is lost'}
      </span>
      {onShowRules && standing.length > 0 && (
        <Button small variant="quiet" onClick={onShowRules}>
          {counted(standing.length, 'rule')}
        </Button>
      )}
    </>
  );
}

function describeMode(mode: Mode, standing: readonly StandingRule[]): string {
  const { description } = MODE_LABELS[mode];
  const unasked = spellInvisible(listOf(standing.flatMap(({ inForce, text }) => (inForce ? text : []))));
  if (!unasked) return description;
  return mode === 'manual' ? `Without asking: ${unasked}` : `${description}. Also without asking: ${unasked}`;
}
