import { TOOL_SERVER } from '../../agent.ts';
import { textInput } from '../permissions.ts';
import { type Preset, projectDirectories } from './preset.ts';

const DAY_SECONDS = 86_400;
/** None of these can be made to ask first. The shell runs any command that only reads, on any file. */
const FEATURES_OFF = [
  'shell_tool',
  'view_image',
  'multi_agent',
  'apps',
  'plugins',
  'browser_use',
  'computer_use',
  'image_generation',
];

export const codex: Preset = {
  hasToolServer: true,
  needsTitle: true,

  launch({ root, endpoint }) {
    // Named here, the server has these settings, and takes the place of one that `sayso connect` set up.
    const server = {
      url: endpoint.url,
      http_headers: { Authorization: `Bearer ${endpoint.token}` },
      tool_timeout_sec: DAY_SECONDS,
      default_tools_approval_mode: 'approve',
    };
    const config = {
      ...JSON.parse(process.env.CODEX_CONFIG || '{}'),
      mcp_servers: { [TOOL_SERVER]: server },
      // Otherwise it trusts the folder, and starts the servers and hooks that the folder names.
      projects: Object.fromEntries(projectDirectories(root).map((path) => [path, { trust_level: 'untrusted' }])),
      features: Object.fromEntries(FEATURES_OFF.map((name) => [name, false])),
      // Its subagents no longer follow the feature above, and what they ask comes without its inputs.
      agents: { enabled: false },
      web_search: 'disabled',
    };
    return { env: { CODEX_CONFIG: JSON.stringify(config), INITIAL_AGENT_MODE: 'read-only' } };
  },

  isNotebookTool: (tool) => textInput(tool, 'server') === TOOL_SERVER && !textInput(tool, 'command'),

  caveat: (name) => `${name} has no shell here, because it can’t be made to ask before each command.`,
};
