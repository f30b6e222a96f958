import type { OutsideAgent, Result } from '../../protocol/calls.ts';
import type { AgentTokens } from '../auth/agent-tokens.ts';

/** Long enough for a person to come back and answer. */
const DAY_SECONDS = 86_400;
const DAY_MS = DAY_SECONDS * 1000;

interface SetUp {
  readonly name: string;
  readonly where: string;
  config(url: string, headers: { Authorization: string }): string;
}

const json = (value: object): string => JSON.stringify(value, null, 2);

const SET_UPS: Record<OutsideAgent, SetUp> = {
  'claude-code': {
    name: 'Claude Code',
    where: 'Run these in the folder. The second starts Claude Code with a time-out long enough for you to answer.',
    config: (url, { Authorization }) =>
      `claude mcp add --transport http sayso ${url} --header "Authorization: ${Authorization}"\nMCP_TOOL_TIMEOUT=${DAY_MS} claude`,
  },
  codex: {
    name: 'Codex',
    where: 'Add this to ~/.codex/config.toml.',
    config: (url, { Authorization }) =>
      `[mcp_servers.sayso]\nurl = "${url}"\nhttp_headers = { Authorization = "${Authorization}" }\ntool_timeout_sec = ${DAY_SECONDS}`,
  },
  gemini: {
    name: 'Gemini CLI',
    where: "Add this to ~/.gemini/settings.json. With trust, only Sayso's card asks.",
    config: (httpUrl, headers) => json({ mcpServers: { sayso: { httpUrl, headers, timeout: DAY_MS, trust: true } } }),
  },
  cursor: {
    name: 'Cursor',
    where: 'Add this to ~/.cursor/mcp.json. Cursor has no setting for the time-out.',
    config: (url, headers) => json({ mcpServers: { sayso: { url, headers } } }),
  },
  vscode: {
    name: 'VS Code',
    where: 'Run "MCP: Open User Configuration" in VS Code, and add this. VS Code has no setting for the time-out.',
    config: (url, headers) => json({ servers: { sayso: { type: 'http', url, headers } } }),
  },
  opencode: {
    name: 'opencode',
    where: 'Add this to ~/.config/opencode/opencode.json.',
    config: (url, headers) => json({ mcp: { sayso: { type: 'remote', url, headers, oauth: false, timeout: DAY_MS } } }),
  },
};

/** How to connect an agent, with a new token of its own. */
export function setUpFor(agent: OutsideAgent, mcpUrl: string, tokens: AgentTokens): Result<'agents.connect'> {
  const { name, where, config } = SET_UPS[agent];
  return { where, config: config(mcpUrl, { Authorization: `Bearer ${tokens.issue(name)}` }) };
}
