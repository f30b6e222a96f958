import type { Cell } from '../../core/notebook/cell.ts';
import type { NotebookDocument } from '../../core/notebook/document.ts';
import { WorkingCopy } from '../../core/notebook/operations.ts';
import { applyPersonEdit, type Elsewhere, type PersonEdit } from '../../core/notebook/person-edits.ts';
import type { FolderNotebook } from '../workspace/folder-notebook.ts';
import type { NotebookIdentity } from '../workspace/identity.ts';
import type { FolderWorkspace } from '../workspace/index.ts';
import { DeletedCells } from './deleted-cells.ts';
import type { Feed } from './feed.ts';
import { Typing } from './typing.ts';
import { UndoStack } from './undo-stack.ts';

/** What undo and paste need. It can outlast the notebook's document. */
interface Past {
  readonly deleted: DeletedCells;
  /** By page. */
  readonly stacks: Map<string, UndoStack>;
}

/** What all pages share about one notebook. */
export class Editor {
  readonly feeds = new Set<Feed>();
  readonly typing: Typing;
  readonly past: Past;
  readonly #document: NotebookDocument;

  constructor(document: NotebookDocument, past: Past = { deleted: new DeletedCells(), stacks: new Map() }) {
    this.past = past;
    this.#document = document;
    this.typing = new Typing(document, past.deleted);
    document.changed.on((transaction) => past.deleted.note(transaction));
  }

  /** All or nothing, and undone as one. */
  edit(pageId: string, edits: readonly PersonEdit[], originalOf: Elsewhere['originalOf']): void {
    const { deleted, stacks } = this.past;
    const copy = new WorkingCopy(this.#document.notebook);
    const anchor = (after: string | null) => deleted.anchor(after, copy.cells, copy.cells.above());
    for (const edit of edits) applyPersonEdit(copy, edit, { originalOf, anchor });
    if (copy.operations.length === 0) return;
    const stack = stacks.get(pageId) ?? new UndoStack();
    stack.push(this.#document.apply(copy.operations, { kind: 'person' }).change);
    stacks.set(pageId, stack);
  }

  /** Returns the cell to select. */
  undo(pageId: string, redo: boolean): string | null {
    const document = this.#document;
    const { cells = [] } = this.past.stacks.get(pageId)?.undo(document, redo) ?? {};
    const nearest = cells.find(({ after }) => after) ?? cells[0];
    if (!nearest) return null;
    return this.past.deleted.anchor(nearest.cellId, document, null) ?? document.cells[0]?.id ?? null;
  }

  /** Also finds a cell that was deleted. */
  findCell(cellId: string): Cell | undefined {
    return this.#document.find(cellId) ?? this.past.deleted.find(cellId);
  }
}

/** Gives each notebook its editor as it opens, so that the editor sees every change. */
export class Editors {
  readonly #editors = new WeakMap<FolderNotebook, Editor>();
  /** Of the notebooks that the person has changed, which may have been let go of since. */
  readonly #pasts = new WeakMap<NotebookIdentity, Past>();

  constructor(workspace: FolderWorkspace) {
    workspace.opened.on((notebook) => {
      const { past } = this.of(notebook);
      notebook.document.changed.on(
        ({ author }) => author.kind === 'person' && this.#pasts.set(notebook.identity, past),
      );
    });
  }

  of(notebook: FolderNotebook): Editor {
    const editor = this.#editors.get(notebook) ?? new Editor(notebook.document, this.#pasts.get(notebook.identity));
    this.#editors.set(notebook, editor);
    return editor;
  }
}
