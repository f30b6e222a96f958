import { prepareProduct, prepareTests } from './prepare.js';

prepareProduct();
if (process.argv.includes('--tests')) await prepareTests();
