#!/usr/bin/env node
import { Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { OUTSIDE_AGENTS } from '../protocol/connections.ts';
import { runCommand, serverCommand } from './command.ts';
import { connect, parseAgent, parseName } from './connect.ts';
import { exportScript } from './export.ts';
import { pipeMcp } from './mcp.ts';
import { serve } from './serve.ts';

const program = serverCommand('sayso')
  .description('A notebook where an AI agent works, and nothing changes or runs without your say-so.')
  .version(manifest.version)
  .argument('[path]', 'a folder or a notebook', '.')
  .addOption(new Option('--until-unused', 'end once nothing has been connected for a minute').hideHelp())
  .configureHelp({ showGlobalOptions: true })
  .action(async (path) => void (await serve(path, program.opts())));

program
  .command('mcp')
  .description('speak MCP over stdio to the Sayso that serves the folder, and start one if none does')
  .argument('[folder]', 'the folder', '.')
  .option('--url <url>', 'pass calls on to this MCP endpoint instead, with the header in SAYSO_AUTHORIZATION')
  .action(async (folder, { url }) => {
    if (!url) return pipeMcp(folder, program.opts());
    const { relayMcp } = await import('./relay.ts');
    await relayMcp(url, process.env.SAYSO_AUTHORIZATION ?? '');
  });

program
  .command('connect')
  .description('print the set-up for an outside agent, with a token of its own')
  .argument('<agent>', OUTSIDE_AGENTS.join(', '), parseAgent)
  .argument('[folder]', 'the folder', '.')
  .option('--name <name>', "what its cards call it (default: the agent's own name)", parseName)
  .action((agent, folder, { name }) => connect(agent, folder, { ...program.opts(), name }));

program
  .command('export')
  .description('print a notebook as a script in the percent format')
  .argument('<notebook>', 'the .ipynb file')
  .action(exportScript);

await runCommand(program);
