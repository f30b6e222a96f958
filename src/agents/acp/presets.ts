import type { AcpAgent } from '../../protocol/settings.ts';
import { TOOL_SERVER } from '../agent.ts';
import type { GuardedShell } from './guarded-shell.ts';

export interface Launch {
  readonly command: string;
  readonly env: Record<string, string>;
}

/** The command line and the environment that make this agent ask before it acts, as far as it can be made to. */
export function launchOf({ preset, command }: AcpAgent, shell: GuardedShell): Launch {
  switch (preset) {
    case 'opencode':
      return { command, env: opencodeEnvironment(shell) };
    case 'gemini':
      return { command: `${command} --approval-mode=default --allowed-mcp-server-names=${TOOL_SERVER}`, env: {} };
    case 'codex':
      return { command, env: { INITIAL_AGENT_MODE: 'read-only' } };
    case null:
      return { command, env: {} };
  }
}

/** What the person should know where Sayso can't hold the agent's own tools. */
export function caveatOf({ preset, name }: AcpAgent): string | undefined {
  switch (preset) {
    case 'opencode':
      return undefined;
    case 'gemini':
      return `${name} reads and searches the folder without asking, hidden cells included. Its own settings can allow more.`;
    case 'codex':
      return `${name} runs commands that only read without asking, so it can see any file, hidden cells included.`;
    case null:
      return `Sayso holds only the notebook tools of ${name}. In any mode, it may use its own tools for files, commands and the web without asking.`;
  }
}

/** Left to its defaults, opencode asks for nothing, and obeys a folder's rules and starts its servers. */
function opencodeEnvironment(shell: GuardedShell): Launch['env'] {
  const permission = {
    '*': 'ask',
    [`${TOOL_SERVER}_*`]: 'allow',
    // Each tool asks as well, and Sayso then sees the path itself.
    external_directory: 'allow',
    todowrite: 'allow',
    // It would name hidden notebooks.
    glob: 'deny',
    // What a subagent asks never reaches the client.
    task: 'deny',
    skill: 'deny',
    question: 'deny',
  };
  const own = JSON.parse(process.env.OPENCODE_CONFIG_CONTENT || '{}');
  const config = {
    ...own,
    // An agent's rules come after all others, so none in the person's own settings outranks these.
    agent: { [TOOL_SERVER]: { mode: 'primary', permission } },
    default_agent: TOOL_SERVER,
    shell: shell.install(),
    // These run the folder's programs unasked, and a formatter changes a file after its diff was shown.
    formatter: false,
    lsp: false,
    snapshot: false,
  };
  return {
    OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
    OPENCODE_DISABLE_PROJECT_CONFIG: '1',
    // It also listens on a port, where any program could otherwise answer its questions.
    OPENCODE_SERVER_PASSWORD: crypto.randomUUID(),
  };
}
