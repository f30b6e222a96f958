import { create } from 'zustand';
import type { Mode, NotebookNeed } from '../../core/approval/modes.ts';
import type { SettingsView } from '../../protocol/settings.ts';
import { useSettings } from '../settings/store.ts';

interface Picks {
  readonly agentId?: string;
  readonly model?: string | null;
  readonly mode?: Mode;
  readonly stopsOnLoss?: boolean;
  readonly triesCards?: boolean;
}

/** What the person has picked on Start a session. */
export const useStartPicks = create<Picks>(() => ({}));

interface StartChoices {
  readonly agent: SettingsView['agents'][number] | undefined;
  readonly model: string | null;
  readonly mode: Mode;
  readonly stopsOnLoss: boolean | undefined;
  readonly triesCards: boolean | undefined;
  readonly grants: readonly NotebookNeed[];
  /** The agent is Claude, and has no key. */
  readonly needsKey: boolean;
}

/** What the next session starts with: the person's picks, and the settings for the rest. */
export function startChoices(picks = useStartPicks.getState(), settings = useSettings.getState()): StartChoices {
  const agents = settings?.agents ?? [];
  const lacksKey = ({ id }: { id: string }): boolean =>
    settings?.apiKey === 'none' && !settings.acpAgents.some((acp) => acp.id === id);
  const agent = agents.find(({ id }) => id === picks.agentId) ?? agents.find((one) => !lacksKey(one)) ?? agents[0];
  const mode = picks.mode ?? settings?.startMode ?? 'manual';
  return {
    agent,
    model: agent?.models.find(({ id }) => id === picks.model)?.id ?? null,
    mode,
    stopsOnLoss: picks.stopsOnLoss ?? settings?.stopsOnLoss,
    triesCards: picks.triesCards,
    grants: mode === 'manual' && settings?.runWithoutAsking ? ['run'] : [],
    needsKey: agent !== undefined && lacksKey(agent),
  };
}

export function useStartChoices(): StartChoices {
  return startChoices(useStartPicks(), useSettings());
}
