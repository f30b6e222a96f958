import type { OutsideAgent } from '../protocol/calls.ts';
import { AgentTokens } from '../server/auth/agent-tokens.ts';
import { instanceFile, mcpUrlOn } from '../server/instance.ts';
import { setUpFor } from '../server/mcp/connect.ts';
import { locate, type Options } from './options.ts';
import { controlOf } from './running.ts';

/** Only the set-up itself goes to standard output, so that it can be piped into a file. */
export function connect(agent: OutsideAgent, folder: string, options: Options): void {
  const { root } = locate(folder);
  const instance = instanceFile(root);
  const isRunning = controlOf(root) !== null;
  if (options.port && !isRunning) instance.write({ port: options.port, running: null });
  const { where, config } = setUpFor(agent, mcpUrlOn(instance.read().port), new AgentTokens(root));
  console.error(`${where}\n`);
  console.log(config);
  if (!isRunning) console.error(`\nThe agent can connect once you run "sayso" in ${root}.`);
}
