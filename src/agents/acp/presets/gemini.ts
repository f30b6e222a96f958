import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TOOL_SERVER } from '../../agent.ts';
import type { Preset } from './preset.ts';

/** Searches would reach into notebooks, and what a subagent asks never reaches the client. */
const POLICY = `
[[rule]]
toolName = "*"
decision = "ask_user"
priority = 900

# Unless the rule has a pattern, it runs the commands that it thinks safe, cat among them, without asking.
[[rule]]
toolName = "run_shell_command"
argsPattern = "."
decision = "ask_user"
priority = 910

[[rule]]
toolName = ["update_topic", "write_todos"]
decision = "allow"
priority = 910

[[rule]]
mcpName = "${TOOL_SERVER}"
toolName = "*"
decision = "allow"
priority = 910

[[rule]]
toolName = ["grep_search", "glob", "list_directory", "read_many_files", "invoke_agent", "activate_skill", "enter_plan_mode"]
decision = "deny"
priority = 920
`;

export const gemini: Preset = {
  launch({ dataPath }) {
    const policy = join(dataPath, 'policy.toml');
    writeFileSync(policy, POLICY);
    const options = [
      '--approval-mode=default',
      `--allowed-mcp-server-names=${TOOL_SERVER}`,
      // An administrator's policy outranks the person's own and the folder's.
      `--admin-policy="${process.platform === 'win32' ? '%SAYSO_POLICY%' : '$SAYSO_POLICY'}"`,
    ];
    // In a folder that it doesn't trust, it connects to no MCP server, and so not to the notebook.
    return { options, env: { SAYSO_POLICY: policy, GEMINI_CLI_TRUST_WORKSPACE: 'true' } };
  },

  caveat: (name) =>
    `${name} sees the names of all files in the folder, and waits 10 minutes at most for a notebook card.`,

  /** Trust lets in the folder's hooks and settings, and its variables. A `.env` directory is a Python environment. */
  setUpIn(directory) {
    const statOf = (name: string) => statSync(join(directory, name), { throwIfNoEntry: false });
    const names = [...(statOf('.gemini') ? ['.gemini'] : []), ...(statOf('.env')?.isFile() ? ['.env'] : [])];
    return names.map((name) => join(directory, name));
  },

  /** The title names no server, but it has only Sayso's. */
  isNotebookTool: ({ kind, title }) => kind === 'other' && /^jupyter_\w+\b/.test(title ?? ''),

  /** A command is the call's title. Its directory is told in words, which are beyond doubt only for the folder. */
  inputsOf({ kind, title, content }) {
    const [first] = content ?? [];
    const words = first?.type === 'content' && first.content.type === 'text' ? first.content.text : '';
    return kind === 'execute' && title && words.startsWith('[current working directory ')
      ? { command: title }
      : undefined;
  },
};
