import { undoGlobalLink } from './global-install.js';
import { preparePeers, prepareProduct, prepareTests } from './prepare.js';

undoGlobalLink();
prepareProduct();
if (process.argv.includes('--tests')) await prepareTests();
if (process.argv.includes('--peers')) preparePeers();
