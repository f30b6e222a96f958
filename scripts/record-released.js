// Writes test/released/stored again, with what the released build stores. It takes a checkout of commit 8672cd0 in
// which `node scripts/setup.js --tests` and `node scripts/lab.js --tests` have been run.

import { spawnSync } from 'node:child_process';
import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './tools.js';

const [checkout, ...hosts] = process.argv.slice(2);
if (!checkout) {
  console.error('Usage: node scripts/record-released.js CHECKOUT [app] [lab]');
  process.exit(1);
}

for (const host of hosts.length > 0 ? hosts : ['app', 'lab']) {
  // There it has the helpers that were written for that build.
  const test = join('test', host === 'lab' ? 'lab' : 'files', 'recorder.test.ts');
  copyFileSync(join(root, 'test/released/recorders', `${host}.ts`), join(checkout, test));
  const env = { ...process.env, RECORD_TO: join(root, 'test/released/stored', host) };
  const { status } = spawnSync('npx', ['vitest', 'run', '--mode', host, test], {
    cwd: checkout,
    env,
    stdio: 'inherit',
  });
  rmSync(join(checkout, test));
  if (status !== 0) process.exit(1);
}
