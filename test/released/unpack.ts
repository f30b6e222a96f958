// stored/ holds what the released build wrote. It is never edited: scripts/record-released.js writes it.

import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { tempFolder } from '../support/folder.ts';

export const JUPYTER_URL = 'http://127.0.0.1:1/';
/** No system hands this one out. The killed server's own could be a living process's here. */
const NO_PROCESS = 2 ** 31 - 1;

export const storedText = (name) => readFileSync(join(import.meta.dirname, 'stored', name), 'utf8');

/** As the released build names files after paths. */
const hashOf = (text) => createHash('sha256').update(text).digest('hex').slice(0, 16);

/** A served folder and a home, as the released build would have left them at these paths. */
export function unpackApp() {
  const [folder, home] = [tempFolder(), tempFolder()];
  const words = {
    FOLDER_NAME: `${basename(folder)}-${hashOf(folder)}`,
    FOLDER_PATH: folder,
    HOME_PATH: home,
    JUPYTER_URL,
  };
  const filledIn = (text) => text.replace(new RegExp(Object.keys(words).join('|'), 'g'), (word) => words[word]);

  for (const [part, to] of Object.entries({ folder, home: join(home, 'sayso') })) {
    const from = join(import.meta.dirname, 'stored/app', part);
    for (const entry of readdirSync(from, { recursive: true, withFileTypes: true }).filter((each) => each.isFile())) {
      const original = join(entry.parentPath, entry.name);
      const text = filledIn(readFileSync(original, 'utf8')).replace(/"pid": \d+/, `"pid": ${NO_PROCESS}`);
      const name = filledIn(relative(from, original)).replace(/HASH_OF_.*(?=\.json)/, () =>
        hashOf(JSON.parse(text).path),
      );
      mkdirSync(dirname(join(to, name)), { recursive: true });
      writeFileSync(join(to, name), text);
    }
  }
  return { folder, home, ...JSON.parse(filledIn(storedText('app/known.json'))) };
}
