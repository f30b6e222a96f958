import { isHidden } from '../notebook/access.ts';
import type { Author } from '../notebook/authorship.ts';
import type { Cell } from '../notebook/cell.ts';
import type { NotebookDocument } from '../notebook/document.ts';
import { lineHashes, linesOfOutput, quotedBy } from '../notebook/lines.ts';
import { type Operation, targetOf } from '../notebook/operations.ts';
import type { OpenNotebook, Workspace } from '../workspace.ts';

const onceHidden = new WeakMap<NotebookDocument, Set<string>>();

/** At any time since the notebook was opened, which is as far back as its runs are known. */
export function hasBeenHidden(document: NotebookDocument, cellId: string): boolean {
  return onceHidden.get(document)?.has(cellId) ?? false;
}

/**
 * Has each notebook remember every text of its hidden cells that an output could come to quote: the one that a cell
 * comes or is hidden with, and each that runs. Keystrokes are left out, as their hashes would spell the text.
 */
export function rememberHiddenLines(workspace: Workspace): void {
  /** A cell that is pasted brings its outputs, and so its quotes, from any notebook that has been open. */
  const inAnyNotebook = new Set<number>();

  const remember = ({ document, levels }: OpenNotebook, hashes: readonly number[]): void => {
    if (hashes.length === 0) return;
    for (const hash of hashes) inAnyNotebook.add(hash);
    const known = new Set(levels.hiddenLines);
    if (!hashes.every((hash) => known.has(hash))) levels.note(document.notebook, hashes);
  };

  const broughtBy = (operations: readonly Operation[], { cells }: NotebookDocument): number[] => {
    if (inAnyNotebook.size === 0) return [];
    const outputs = operations.flatMap((operation) => (operation.kind === 'insert' ? operation.cell.outputs : []));
    const quoted = outputs
      .flatMap(linesOfOutput)
      .flatMap((line) => quotedBy(line).filter((hash) => inAnyNotebook.has(hash)));
    const open = new Set(quoted.length > 0 ? lineHashes(cells.filter((cell) => !isHidden(cell))) : []);
    return quoted.filter((hash) => !open.has(hash));
  };

  workspace.opened.on((notebook) => {
    const { document, runner, levels } = notebook;
    const hiddenIds = new Set<string>();
    onceHidden.set(document, hiddenIds);
    const hiddenAmong = (cellIds: readonly string[]): Cell[] => {
      const cells = cellIds.flatMap((cellId) => document.find(cellId) ?? []).filter(isHidden);
      for (const { id } of cells) hiddenIds.add(id);
      return cells;
    };

    remember(notebook, [...levels.hiddenLines, ...lineHashes(hiddenAmong(document.cells.map(({ id }) => id)))]);
    document.changed.on(({ author, operations }) => {
      const touched = operations.flatMap((each) =>
        each.kind === 'metadata' || isTyping(each, author) ? [] : targetOf(each),
      );
      remember(notebook, [...lineHashes(hiddenAmong(touched)), ...broughtBy(operations, document)]);
    });
    runner.statusChanged.on((cellIds) => {
      const ran = hiddenAmong(cellIds).filter(
        ({ id }) => !['unrun', 'edited', 'blocked'].includes(runner.status(id).state),
      );
      remember(notebook, lineHashes(ran));
    });
  });
}

function isTyping(operation: Operation, author: Author): boolean {
  return author.kind === 'person' && operation.kind === 'update' && Object.keys(operation.fields).join() === 'source';
}
