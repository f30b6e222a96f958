import { accessSync, constants, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isNotebookName } from '../../core/paths.ts';
import { causeOf } from '../../server/workspace/disk.ts';
import { checkWritable } from '../../server/workspace/replace-file.ts';
import { Trash } from '../../server/workspace/trash.ts';
import { realPathOf } from '../../system/real-path.ts';
import type { HeadlessNotebook } from './notebook.ts';

/** Gives the way to save a run. It throws now, and not an hour's work later, where that is sure to fail. */
export async function prepareSave(notebook: HeadlessNotebook, output?: string): Promise<() => Promise<void>> {
  const { name, identity, saved } = notebook;
  const target = output ?? name;
  let absolute: string;
  try {
    if (output === '') throw new Error('--output needs the name of a file.');
    absolute = realPathOf(resolve(target));
    const found = statSync(absolute, { throwIfNoEntry: false });
    if (found && !found.isFile()) throw new Error(`it is ${found.isDirectory() ? 'a folder' : 'not a plain file'}.`);
    if (found?.size && absolute !== identity.place.absolute && !isNotebookName(target))
      throw new Error('it is there already, and is not a notebook.');
    if (found) await checkWritable(absolute);
    accessSync(dirname(absolute), constants.W_OK);
    if (absolute === identity.place.absolute && saved.oldFormat !== null)
      throw new Error(`it is in nbformat ${saved.oldFormat}, which Sayso reads but doesn't write.`);
  } catch (error) {
    const advice = output === undefined ? ' Name another file with --output.' : '';
    throw new Error(`${target || name} can't be saved: ${causeOf(error)}${advice}`);
  }
  const save = absolute === identity.place.absolute ? () => saveInPlace(notebook) : () => saved.writeOver(absolute);
  return () => save().catch((error) => rescue(notebook, `${target} can't be saved: ${causeOf(error)}`));
}

/** What Sayso or an editor has saved during the run stays. */
async function saveInPlace({ saved, storeRuns }: HeadlessNotebook): Promise<void> {
  while (!(await saved.write(false))) saved.merge(await saved.readAgain());
  if (saved.dirty) throw new Error(`it is in nbformat ${saved.oldFormat} now.`);
  storeRuns();
}

async function rescue({ folder, identity, saved }: HeadlessNotebook, problem: string): Promise<never> {
  const whereabouts = await new Trash(folder.home)
    .placeFor(identity.path)
    .then(async (copy) => {
      await saved.writeCopy(copy);
      return `The results are in ${copy.path}.`;
    })
    .catch((error) => `Nor could the results be kept in Sayso's trash: ${causeOf(error)}`);
  throw new Error(`${problem} ${whereabouts}`);
}
