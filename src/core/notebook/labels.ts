// What JupyterLab keeps in a cell's metadata to organise a notebook.

import { type JsonObject, listOrEmpty } from '../json.ts';
import { type Cell, withField } from './cell.ts';

const SECTION_FOLDED = 'jp-MarkdownHeadingCollapsed';

/** Whether the cells under this cell's heading are folded away. */
export function isSectionFolded(cell: Cell): boolean {
  return cell.metadata[SECTION_FOLDED] === true;
}

export function withSectionFolded(metadata: JsonObject, folded: boolean): JsonObject {
  return withField(metadata, SECTION_FOLDED, folded || undefined);
}

export function tagsOf(cell: Cell): string[] {
  return listOrEmpty(cell.metadata.tags).filter((tag) => typeof tag === 'string');
}

/** As in JupyterLab and nbclient, its error doesn't stop a run. */
export function isMeantToRaise(cell: Cell): boolean {
  return tagsOf(cell).includes('raises-exception');
}

export function withTags(metadata: JsonObject, tags: readonly string[]): JsonObject {
  return withField(metadata, 'tags', tags.length > 0 ? [...new Set(tags)] : undefined);
}
