import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../core/errors.ts';
import { packagePath } from '../system/package-root.ts';
import { runCommand, serverCommand } from './command.ts';
import { runScriptedAgent } from './demo-agent.ts';
import { serve } from './serve.ts';

const NOTEBOOK = 'pendulum.ipynb';

const program = serverCommand('npm run demo --')
  .description('Starts Sayso on a copy of an example notebook, with a scripted MCP client in place of an agent.')
  .action(async () => {
    const scratch = mkdtempSync(join(tmpdir(), 'sayso-demo-'));
    const folder = join(scratch, 'demo');
    mkdirSync(folder);
    copyFileSync(packagePath(`examples/${NOTEBOOK}`), join(folder, NOTEBOOK));
    // The demo neither follows the person's settings nor leaves sessions among theirs.
    const home = join(scratch, 'home');
    process.env.SAYSO_HOME = home;
    process.on('exit', () => rmSync(home, { recursive: true, force: true, maxRetries: 3 }));

    const server = await serve(join(folder, NOTEBOOK), program.opts());
    if (!server) return;
    const { mcp, agentToken = '' } = await server.greet({ notebook: null, open: false, agentToken: true });
    console.error('\nA scripted MCP client, not a model, starts asking once the page is open.');
    await server.firstPage;
    await runScriptedAgent(mcp, agentToken, join(folder, NOTEBOOK)).then(
      () =>
        console.error('The script has ended. The notebook is yours: try Undo or Restore, or edit a cell and run it.'),
      // Ctrl-C, Stop and Revoke end it early. The server still has to save, or goes on.
      (error: unknown) => console.error(`The script has stopped. ${messageOf(error)}`),
    );
  });

await runCommand(program);
