// Builds checks/NAME.ts as the server is built, but outside of what is published, and becomes it.

import { join } from 'node:path';
import { prepareProduct, prepareTests } from './prepare.js';
import { root } from './tools.js';

prepareProduct();
await prepareTests();
const [name] = process.argv.splice(2, 1);
const { build, loadConfigFromFile } = await import('vite');
const server = await loadConfigFromFile({ command: 'build', mode: 'production' }, join(root, 'vite.server.ts'));
const rolldownOptions = { input: `checks/${name}.ts` };
await build({
  ...server?.config,
  root,
  configFile: false,
  build: { ...server?.config.build, outDir: '.cache/checks', emptyOutDir: false, rolldownOptions },
});
// npm moves to the project's root; paths on the command line are meant from where it was typed.
process.chdir(process.env.INIT_CWD ?? '.');
await import(`../.cache/checks/${name}.js`);
