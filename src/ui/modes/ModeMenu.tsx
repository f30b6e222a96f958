import { ChevronDown, Hand, ListChecks, type LucideIcon, PencilLine, Zap } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { describeGrants } from '../../core/approval/decide.ts';
import { MODE_LABELS, MODES, type Mode } from '../../core/approval/modes.ts';
import type { SessionSummary } from '../../core/session/summary.ts';
import { Button, Menu, MenuChoices } from '../controls/index.ts';

export const MODE_CHOICES = MODES.map((id) => ({ id, ...MODE_LABELS[id] }));
export const MODE_ICONS: Record<Mode, LucideIcon> = { manual: Hand, ask: PencilLine, auto: Zap, plan: ListChecks };

interface ModeMenuProps
  extends Pick<SessionSummary, 'mode' | 'grants'>,
    Pick<ComponentProps<typeof Menu>, 'open' | 'onOpenChange' | 'onCloseAutoFocus'> {
  onPick(mode: Mode): void;
}

/** The four modes, and a line on what goes without asking. It belongs in a `.mode-bar`. */
export function ModeMenu({ mode, grants, onPick, ...menu }: ModeMenuProps): ReactNode {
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
      </Menu>
      <span className="mode-note" aria-live="polite">
        {grants.length > 0 ? `Without asking: ${describeGrants(grants)}` : MODE_LABELS[mode].description}
      </span>
    </>
  );
}
