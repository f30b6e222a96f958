// Installs and builds what is missing, then becomes the named program.

import { prepareProduct } from './prepare.js';

prepareProduct();
const [program] = process.argv.splice(2, 1);
// npm moves to the project's root; paths on the command line are meant from where it was typed.
process.chdir(process.env.INIT_CWD ?? '.');
await import(`../dist/server/${program}.js`);
