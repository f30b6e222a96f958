// Builds FOLDER/NAME.ts, a check or a benchmark, as the server is built but outside of what is published, and becomes it.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { prepareProduct, prepareTests } from './prepare.js';
import { root } from './tools.js';

const [folder, name] = process.argv.splice(2, 2);
const input = `${folder}/${name}.ts`;
if (!existsSync(join(root, input))) {
  console.error(`There is no ${input}.`);
  process.exit(1);
}
prepareProduct();
await prepareTests();
const { build, loadConfigFromFile } = await import('vite');
const server = await loadConfigFromFile({ command: 'build', mode: 'production' }, join(root, 'vite.server.ts'));
const external = server?.config.ssr?.external;
const outDir = `.cache/built/${folder}-${name}`;
await build({
  ...server?.config,
  root,
  configFile: false,
  plugins: [],
  ssr: { noExternal: true, external: ['playwright-core', ...(Array.isArray(external) ? external : [])] },
  build: { ...server?.config.build, outDir, rolldownOptions: { input } },
});
// npm moves to the project's root; paths on the command line are meant from where it was typed.
process.chdir(process.env.INIT_CWD ?? '.');
await import(`../${outDir}/${name}.js`);
