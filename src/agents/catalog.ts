import type { AcpAgent, SettingsView } from '../protocol/settings.ts';

/** The models are Claude's own short names, each for the newest of its family. */
export const CLAUDE: SettingsView['agents'][number] = {
  id: 'claude',
  name: 'Claude',
  models: [
    { id: 'opus', name: 'Opus' },
    { id: 'sonnet', name: 'Sonnet' },
    { id: 'haiku', name: 'Haiku' },
  ],
};

export const PRESETS: readonly Omit<AcpAgent, 'id'>[] = [
  { preset: 'opencode', name: 'opencode', command: 'opencode acp' },
  { preset: 'gemini', name: 'Gemini CLI', command: 'gemini --acp' },
  { preset: 'codex', name: 'Codex', command: 'codex-acp' },
];

/** Any one of these lets Claude reach a model without a key from Settings. */
export const CLAUDE_CREDENTIALS = [
  'ANTHROPIC_API_KEY',
  'ANTHROPIC_AUTH_TOKEN',
  'CLAUDE_CODE_USE_BEDROCK',
  'CLAUDE_CODE_USE_VERTEX',
  'CLAUDE_CODE_USE_FOUNDRY',
];
