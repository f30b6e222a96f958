import type { AcpAgent } from '../../../protocol/settings.ts';
import { codex } from './codex.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';
import type { Preset } from './preset.ts';

const unknown: Preset = {
  launch: () => ({}),
  caveat: (name) =>
    `Sayso holds only the notebook tools of ${name}. In any mode, it may use its own tools for files, commands and the web without asking.`,
};

export function presetOf({ preset }: Pick<AcpAgent, 'preset'>): Preset {
  return preset ? { codex, gemini, opencode }[preset] : unknown;
}
