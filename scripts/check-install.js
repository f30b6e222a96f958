// Installs Sayso outside the checkout, from its tarball and from its last commit, and runs the main job with each.

import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root, run, windows } from './tools.js';

const scratch = mkdtempSync(join(tmpdir(), 'sayso-install-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

run('npm', 'pack', '--silent', '--pack-destination', scratch);
const sources = {
  tarball: readdirSync(scratch).map((name) => join(scratch, name)),
  git: [`git+${pathToFileURL(root)}`],
};

for (const [name, source] of Object.entries(sources)) {
  console.error(`Installing from the ${name}…`);
  const prefix = join(scratch, name);
  run('npm', 'install', '--global', '--prefix', prefix, '--no-audit', '--no-fund', ...source);
  // Windows gets a batch file, and elsewhere the command is a link to the program.
  const program = join(prefix, windows ? 'node_modules/sayso/dist/server/sayso.js' : 'bin/sayso');
  if (!windows) run(program, '--version');
  process.env.SAYSO_UNDER_TEST = program;
  run(
    'npx',
    'vitest',
    'run',
    'test/main-job/main-job.test.ts',
    'test/outside/claude-code.test.ts',
    'test/cli/run.test.ts',
    'test/workspace/export.test.ts',
  );
}
