import { Command, InvalidArgumentError, Option } from 'commander';
import { MODES } from '../core/approval/modes.ts';
import { messageOf } from '../core/errors.ts';
import { fetchThroughProxies } from '../system/fetching.ts';

/** On Windows, closing the console is SIGHUP and Ctrl-Break is SIGBREAK. */
export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK'] as const;

/** A command that takes the options of the server. */
export function serverCommand(name: string): Command {
  return new Command(name)
    .option('--port <number>', "the port on 127.0.0.1; 0 picks one (default: the folder's last)", parsePort)
    .option('--no-open', "don't open the browser")
    .addOption(new Option('--mode <mode>', 'the mode that new sessions start in').choices(MODES))
    .option('--python <path>', 'the Python to run notebooks with, or "embedded"')
    .addOption(
      new Option('--jupyter-url <url>', "use this Jupyter Server's kernels (token in JUPYTER_TOKEN)").conflicts(
        'python',
      ),
    )
    .option('--json', "once ready, print one line with the link, the MCP endpoint and an agent's token");
}

/** A failure is one line. */
export async function runCommand(command: Command): Promise<void> {
  try {
    await fetchThroughProxies();
    await command.parseAsync();
  } catch (error) {
    console.error(`sayso: ${messageOf(error)}`);
    process.exit(1);
  }
}

function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) < 65_536) return Number(text);
  throw new InvalidArgumentError('A port is a number from 0 to 65535.');
}
