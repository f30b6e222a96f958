import type { NotebookDocument } from '../../core/notebook/document.ts';
import type { FolderNotebook } from '../workspace/folder-notebook.ts';
import type { FolderWorkspace } from '../workspace/index.ts';
import { Editor } from './editor.ts';

/** Gives each notebook its editor as it opens, so that the editor sees every change. */
export class Editors {
  readonly #editors = new WeakMap<NotebookDocument, Editor>();

  constructor(workspace: FolderWorkspace) {
    workspace.opened.on((notebook) => this.of(notebook));
  }

  of({ document }: FolderNotebook): Editor {
    const editor = this.#editors.get(document) ?? new Editor(document);
    this.#editors.set(document, editor);
    return editor;
  }
}
