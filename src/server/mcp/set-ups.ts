import type { Result } from '../../protocol/calls.ts';
import { AGENT_NAMES, type OutsideAgent } from '../../protocol/connections.ts';
import { windows } from '../../system/environment.ts';
import { proxiesLoopback } from '../../system/loopback.ts';
import { packagePath } from '../../system/package-root.ts';
import type { AgentTokens } from '../auth/agent-tokens.ts';
import { hashSecret } from '../auth/secret.ts';

/** Long enough for a person to come back and answer. */
const DAY_SECONDS = 86_400;
const DAY_MS = DAY_SECONDS * 1000;

/** How an agent reaches Sayso: by itself, or through a program that it starts. */
type Way =
  | { readonly url: string; readonly headers: { readonly Authorization: string } }
  | { readonly command: string; readonly args: readonly string[]; readonly env: { SAYSO_AUTHORIZATION: string } };

interface SetUp {
  readonly where: string;
  config(way: Way): string;
}

const json = (value: object): string => JSON.stringify(value, null, 2);
const typed = (way: Way): object => ({ type: 'url' in way ? 'http' : 'stdio', ...way });

/** Each turns off the agent's own question before a tool of Sayso's, where it can, so that only the card asks. */
const SET_UPS: Record<OutsideAgent, SetUp> = {
  'claude-code': {
    where:
      "Run these in the folder. The second starts Claude Code so that only Sayso's card asks, and without its own tool for notebook files.",
    config(way) {
      const start = 'claude --allowedTools mcp__sayso --disallowedTools NotebookEdit';
      const server = JSON.stringify({ ...typed(way), timeout: DAY_MS, alwaysLoad: true });
      if (!windows) return `claude mcp add-json sayso '${server.replaceAll("'", "'\\''")}'\n${start}`;
      // Versions of PowerShell differ in how they pass on quotes, so it gets no JSON.
      const words =
        'url' in way
          ? `--transport http sayso ${way.url} --header "Authorization: ${way.headers.Authorization}"`
          : `sayso --env "SAYSO_AUTHORIZATION=${way.env.SAYSO_AUTHORIZATION}" '--' "${[way.command, ...way.args].join('" "')}"`;
      return `claude mcp add ${words}\n$env:MCP_TOOL_TIMEOUT = ${DAY_MS}; ${start}`;
    },
  },
  codex: {
    where: "Add this to ~/.codex/config.toml. With its last line, only Sayso's card asks.",
    config: (way) =>
      [
        '[mcp_servers.sayso]',
        ...('url' in way
          ? [`url = "${way.url}"`, `http_headers = { Authorization = "${way.headers.Authorization}" }`]
          : [
              `command = ${JSON.stringify(way.command)}`,
              `args = ${JSON.stringify(way.args)}`,
              `env = { SAYSO_AUTHORIZATION = "${way.env.SAYSO_AUTHORIZATION}" }`,
            ]),
        `tool_timeout_sec = ${DAY_SECONDS}`,
        'default_tools_approval_mode = "approve"',
      ].join('\n'),
  },
  gemini: {
    where: "Add this to ~/.gemini/settings.json. With trust, only Sayso's card asks.",
    config(way) {
      const server = 'url' in way ? { httpUrl: way.url, headers: way.headers } : way;
      return json({ mcpServers: { sayso: { ...server, timeout: DAY_MS, trust: true } } });
    },
  },
  cursor: {
    where: 'Add this to ~/.cursor/mcp.json. Cursor has no setting for the time-out.',
    config: (way) => json({ mcpServers: { sayso: way } }),
  },
  vscode: {
    where: 'Run "MCP: Open User Configuration" in VS Code, and add this. VS Code has no setting for the time-out.',
    config: (way) => json({ servers: { sayso: typed(way) } }),
  },
  opencode: {
    where: 'Add this to ~/.config/opencode/opencode.json.',
    config(way) {
      const server =
        'url' in way
          ? { type: 'remote', ...way, oauth: false }
          : { type: 'local', command: [way.command, ...way.args], environment: way.env };
      return json({ mcp: { sayso: { ...server, timeout: DAY_MS } } });
    },
  },
};

/** Behind a proxy, an agent would send it the calls and the token, and no setting for a server prevents that. */
function wayTo(url: string, Authorization: string): Way {
  if (!proxiesLoopback(process.env)) return { url, headers: { Authorization } };
  const args = [packagePath('dist/server/sayso.js'), 'mcp', '--url', url];
  return { command: process.execPath, args, env: { SAYSO_AUTHORIZATION: Authorization } };
}

/** How to connect an agent, with a new token of its own. */
export function setUpFor(
  agent: OutsideAgent,
  mcpUrl: string,
  tokens: AgentTokens,
  name: string = AGENT_NAMES[agent],
): Result<'agents.connect'> {
  const { where, config } = SET_UPS[agent];
  const token = tokens.issue(name);
  return { where, config: config(wayTo(mcpUrl, `Bearer ${token}`)), connectionId: hashSecret(token) };
}
