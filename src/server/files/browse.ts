import { readdir } from 'node:fs/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { WorkspaceEntry } from '../../core/workspace.ts';
import type { FileQuery, WorkspaceResults } from '../../protocol/workspace.ts';
import { byKindAndName, describe, unlistable } from '../workspace/listing.ts';
import type { Folder } from '../workspace/paths.ts';
import { isDraft } from '../workspace/replace-file.ts';

/** So many files are looked at between two turns of the event loop. */
const BATCH = 1000;

const GREATEST_FIRST = {
  modified: (a: WorkspaceEntry, b: WorkspaceEntry) => Number(a.modified < b.modified) - Number(a.modified > b.modified),
  size: (a: WorkspaceEntry, b: WorkspaceEntry) => b.size - a.size,
};

/** The start of one directory's list, directories first. In order of name, only those shown are looked at. */
export async function browse(folder: Folder, query: FileQuery): Promise<WorkspaceResults['files.list']> {
  const { sort, reverse, hidden, limit } = query;
  const place = folder.locate(query.directory);
  const words = query.filter.normalize().toLowerCase().split(/\s+/).filter(Boolean);
  const all = await readdir(place.absolute, { withFileTypes: true }).catch((error) => {
    throw unlistable(place, error);
  });
  const children = all
    .filter(({ name }) => (hidden ? !isDraft(name) : !name.startsWith('.')))
    .filter(({ name }) => words.every((word) => name.normalize().toLowerCase().includes(word)))
    .sort(byKindAndName(reverse && sort === 'name'));

  const entries: WorkspaceEntry[] = [];
  let total = children.length;
  for (const [index, child] of children.entries()) {
    if (sort === 'name' && entries.length >= limit) break;
    if (index % BATCH === BATCH - 1) await nextTurn();
    const entry = describe(folder, place, child);
    if (entry) entries.push(entry);
    else total--;
  }
  const within = (a: WorkspaceEntry, b: WorkspaceEntry): number =>
    sort === 'name' ? 0 : GREATEST_FIRST[sort](a, b) * (reverse ? -1 : 1);
  entries.sort((a, b) => Number(b.type === 'directory') - Number(a.type === 'directory') || within(a, b));
  return { entries: entries.slice(0, limit), total };
}
