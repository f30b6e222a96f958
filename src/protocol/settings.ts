import { z } from 'zod';
import { MODES } from '../core/approval/modes.ts';

const acpAgent = z.object({
  id: z.string(),
  name: z.string().min(1),
  /** A command line that starts an agent which speaks ACP on its standard streams. */
  command: z.string().min(1),
  preset: z.enum(['opencode', 'gemini', 'codex']).nullable(),
});
export type AcpAgent = z.infer<typeof acpAgent>;

export const settings = z.object({
  /** The mode that new sessions start in. */
  mode: z.enum(MODES),
  runWithoutAsking: z.boolean(),
  /** New sessions start with "Stop me if data is lost" on. */
  stopsOnLoss: z.boolean().optional(),
  acpAgents: z.array(acpAgent),
});
export type Settings = z.infer<typeof settings>;

export interface SettingsView extends Settings {
  /** Where Claude's key comes from. The key itself never reaches a page. */
  readonly apiKey: 'none' | 'settings' | 'environment';
  /** The agents that a chat can start with. */
  readonly agents: readonly {
    readonly id: string;
    readonly name: string;
    readonly models: readonly { readonly id: string; readonly name: string }[];
  }[];
  readonly presets: readonly Omit<AcpAgent, 'id'>[];
}
