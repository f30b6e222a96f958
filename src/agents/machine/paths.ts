import { homedir } from 'node:os';
import { basename, isAbsolute, relative, resolve, sep } from 'node:path';
import { SaysoError } from '../../core/errors.ts';
import type { ResolvedPath } from '../../core/rules/requests.ts';
import { usuallyHoldsSecrets } from '../../core/rules/secret-files.ts';
import { folderHolds, realPathOf } from '../../system/real-path.ts';

export interface Folders {
  /** The real path of the folder that Sayso serves. */
  readonly root: string;
  /** Sayso's own folder. */
  readonly home: string;
}

export interface MachinePath extends ResolvedPath {
  readonly isInside: boolean;
  readonly holdsSecrets: boolean;
}

/** A notebook's backups and checkpoints, and Sayso's unfinished saves, hold its hidden cells too. */
export const NOTEBOOK_MARKS = ['.ipynb', '.sayso-'];

export function mayHoldNotebook(path: string): boolean {
  return NOTEBOOK_MARKS.some((mark) => basename(path).toLowerCase().includes(mark));
}

/** The names above the served folder don't count: the person chose to work there. */
export function isSecretPath({ root }: Folders, path: string): boolean {
  return usuallyHoldsSecrets(relative(root, resolve(root, path)));
}

/** Finds where an agent's path really leads, and refuses the places that no file tool may touch. */
export function locate(folders: Folders, path: string): MachinePath {
  const { root, home } = folders;
  const expanded = path.replace(/^~(?=$|\/)/, homedir);
  const spelled = isAbsolute(expanded) ? expanded : `${root}${sep}${expanded}`;
  const real = realPathOf(spelled);
  // Programs disagree on where `link/..` leads.
  if (real !== realPathOf(resolve(spelled)))
    throw new SaysoError('INVALID_PATH', `${path} goes into a link and back out of it.`, {
      advice: 'Give the path without "..".',
    });
  if (folderHolds(realPathOf(home), real))
    throw new SaysoError('INVALID_PATH', `${path} is in Sayso's own folder, which is closed to agents.`, {
      advice: `Work in ${root}.`,
    });
  if (folderHolds('/proc', real))
    throw new SaysoError('INVALID_PATH', `${path} belongs to a running program, and may hold its keys.`);
  if (mayHoldNotebook(path) || mayHoldNotebook(real))
    throw new SaysoError('INVALID_PATH', `${path} is a notebook.`, {
      advice: 'Use the notebook tools, such as jupyter_get_cells and jupyter_update_cell.',
    });
  const isInside = folderHolds(root, real);
  const holdsSecrets = isSecretPath(folders, real) || isSecretPath(folders, spelled);
  return { real, isInside, holdsSecrets, shown: isInside ? relative(root, real) || '.' : real };
}

/** Makes sure that no link was put in the way while a card waited. */
export function checkUnmoved(folders: Folders, path: string, place: MachinePath): void {
  if (locate(folders, path).real !== place.real)
    throw new SaysoError('INVALID_PATH', `${path} now leads elsewhere than the person was shown. Nothing was done.`);
}
