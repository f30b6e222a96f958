// To prepare a package from a git URL, npm clones it and runs a second npm there. With --global that one is global
// too: it clears the package's place, and links it to the clone, which is about to be deleted.
//
// Two things make up for that. `bundleDependencies` in package.json has npm unpack Sayso before its dependencies, so
// none is in that place yet. And the link is undone here.

import { lstatSync, mkdirSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { windows } from './tools.js';

export function undoGlobalLink() {
  const { _PACOTE_NO_PREPARE_: fromGit, npm_config_global: isGlobal, npm_config_global_prefix: prefix } = process.env;
  if (!fromGit || isGlobal !== 'true' || !prefix) return;
  const place = join(prefix, windows ? '' : 'lib', 'node_modules', 'sayso');
  if (!lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  unlinkSync(place);
  mkdirSync(place);
}
