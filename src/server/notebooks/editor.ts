import type { Cell } from '../../core/notebook/cell.ts';
import type { NotebookDocument } from '../../core/notebook/document.ts';
import type { FolderNotebook } from '../workspace/folder-notebook.ts';
import type { FolderWorkspace } from '../workspace/index.ts';
import { DeletedCells, type Deletions } from './deleted-cells.ts';
import type { Feed } from './feed.ts';
import { History, type Steps } from './history.ts';
import { Typing } from './typing.ts';

/** What undo and paste need. It is plain data, so that it can outlast the notebook's document. */
interface Past {
  readonly deletions: Deletions;
  readonly stepsByPage: Map<string, Steps>;
}

/** What all pages share about one notebook. It lasts over a rename. */
export class Editor {
  readonly feeds = new Set<Feed>();
  readonly typing: Typing;
  readonly past: Past;
  readonly #document: NotebookDocument;
  readonly #deleted: DeletedCells;

  constructor(document: NotebookDocument, past: Past = { deletions: new Map(), stepsByPage: new Map() }) {
    this.past = past;
    this.#document = document;
    this.#deleted = new DeletedCells(document, past.deletions);
    this.typing = new Typing(document, this.#deleted);
  }

  historyOf(pageId: string): History {
    const steps = this.past.stepsByPage.get(pageId) ?? { undo: [], redo: [] };
    this.past.stepsByPage.set(pageId, steps);
    return new History(this.#document, this.#deleted, pageId, steps);
  }

  /** Also finds a cell that was deleted. */
  findCell(cellId: string): Cell | undefined {
    return this.#document.find(cellId) ?? this.#deleted.find(cellId);
  }
}

/** Gives each notebook its editor as it opens, so that the editor sees every change. */
export class Editors {
  readonly #editors = new WeakMap<NotebookDocument, Editor>();
  /** By path, for the notebooks that the person has changed and that have been let go of. */
  readonly #pasts = new Map<string, Past>();

  constructor(workspace: FolderWorkspace) {
    workspace.opened.on((notebook) => this.of(notebook));
    workspace.released.on((notebook) => {
      const { past } = this.of(notebook);
      if (past.stepsByPage.size > 0) this.#pasts.set(notebook.path, past);
    });
    workspace.removed.on(({ path, to }) => {
      const past = this.#takePast(path);
      if (past && to) this.#pasts.set(to, past);
    });
  }

  of({ path, document }: FolderNotebook): Editor {
    const editor = this.#editors.get(document) ?? new Editor(document, this.#takePast(path));
    this.#editors.set(document, editor);
    return editor;
  }

  #takePast(path: string): Past | undefined {
    const past = this.#pasts.get(path);
    this.#pasts.delete(path);
    return past;
  }
}
