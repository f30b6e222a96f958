import type { Cell } from '../../core/notebook/cell.ts';
import type { NotebookDocument } from '../../core/notebook/document.ts';
import { DeletedCells } from './deleted-cells.ts';
import type { Feed } from './feed.ts';
import { History } from './history.ts';
import { Typing } from './typing.ts';

/** What all pages share about one notebook. It lasts over a rename. */
export class Editor {
  readonly feeds = new Set<Feed>();
  readonly typing: Typing;
  readonly #document: NotebookDocument;
  readonly #deleted: DeletedCells;
  readonly #histories = new Map<string, History>();

  constructor(document: NotebookDocument) {
    this.#document = document;
    this.#deleted = new DeletedCells(document);
    this.typing = new Typing(document, this.#deleted);
  }

  historyOf(pageId: string): History {
    const history = this.#histories.get(pageId) ?? new History(this.#document, this.#deleted, pageId);
    this.#histories.set(pageId, history);
    return history;
  }

  /** Also finds a cell that was deleted. */
  findCell(cellId: string): Cell | undefined {
    return this.#document.find(cellId) ?? this.#deleted.find(cellId);
  }
}
