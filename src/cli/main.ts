#!/usr/bin/env node
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { MODES } from '../core/approval/modes.ts';
import { messageOf } from '../core/errors.ts';
import { OUTSIDE_AGENTS } from '../protocol/calls.ts';
import { connect } from './connect.ts';
import { pipeMcp } from './mcp.ts';
import { serve } from './serve.ts';

function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) < 65_536) return Number(text);
  throw new InvalidArgumentError('A port is a number from 0 to 65535.');
}

const program = new Command('sayso')
  .description('A notebook where an AI agent works, and nothing changes or runs without your say-so.')
  .version(manifest.version)
  .argument('[path]', 'a folder or a notebook', '.')
  .option('--port <number>', "the port on 127.0.0.1; 0 picks one (default: the folder's last)", parsePort)
  .option('--no-open', "don't open the browser")
  .addOption(new Option('--mode <mode>', 'the mode that new sessions start in').choices(MODES))
  .option('--python <path>', 'the Python to run notebooks with, or "embedded"')
  .addOption(
    new Option('--jupyter-url <url>', "use this Jupyter Server's kernels (token in JUPYTER_TOKEN)").conflicts('python'),
  )
  .option('--json', "once ready, print one line with the link, the MCP endpoint and an agent's token")
  .addOption(new Option('--until-unused', 'end once nothing has been connected for a minute').hideHelp())
  .configureHelp({ showGlobalOptions: true })
  .action((path) => serve(path, program.opts()));

program
  .command('mcp')
  .description('speak MCP over stdio to the Sayso that serves the folder, and start one if none does')
  .argument('[folder]', 'the folder', '.')
  .action((folder) => pipeMcp(folder, program.opts()));

program
  .command('connect')
  .description('print the set-up for an outside agent, with a token of its own')
  .addArgument(new Argument('<agent>').choices(OUTSIDE_AGENTS))
  .argument('[folder]', 'the folder', '.')
  .action((agent, folder) => connect(agent, folder, program.opts()));

try {
  await program.parseAsync();
} catch (error) {
  console.error(`sayso: ${messageOf(error)}`);
  process.exit(1);
}
