import { Annotation, Compartment, EditorState, type Extension } from '@codemirror/state';
import {
  type Command,
  drawSelection,
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  rectangularSelection,
  tooltips,
  type ViewUpdate,
} from '@codemirror/view';
import type { CellType } from '../../../core/notebook/cell.ts';
import { matchMarks } from '../find/marks.ts';
import type { Notebook } from '../state/notebook.ts';
import type { EditorPreferences } from '../state/preferences.ts';
import { caretAt, editCell, markActive, neighbour, selectCell } from '../state/selection.ts';
import { noteKeystroke } from '../state/typing.ts';
import { pasting } from './pasting.ts';

/** Marks a change that brings the editor up to date with the store, as against typing. */
export const fromStore = Annotation.define<boolean>();

/** Holds what changes with the cell's type, its language and the person's preferences. */
export const setup = new Compartment();

export function cellSetup(type: CellType, preferences: EditorPreferences): Extension {
  const label = { code: 'Code', markdown: 'Markdown', raw: 'Raw text' }[type];
  return [
    EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '-1' }),
    type !== 'code' || preferences.wrapLines ? EditorView.lineWrapping : [],
    preferences.lineNumbers ? lineNumbers() : [],
  ];
}

const selecting: Extension = [
  drawSelection(),
  rectangularSelection(),
  highlightSpecialChars(),
  EditorState.allowMultipleSelections.of(true),
];
const inList: Extension = [matchMarks, EditorView.scrollMargins.of(() => ({ top: 24, bottom: 96 }))];

/** For a cell's editor, and the scratch cell's. */
export function anyEditor(): Extension {
  // Rows are contained and painted in order, so a tooltip inside one would go under the next.
  return [selecting, tooltips({ parent: tooltipLayer() })];
}

export function createEditorState(notebook: Notebook, cellId: string, doc: string, initial: Extension): EditorState {
  const leave: Command = () => {
    selectCell(notebook, cellId);
    return true;
  };
  const cross =
    (forward: boolean): Command =>
    (view) => {
      const next = neighbour(notebook, cellId, forward ? 1 : -1);
      if (!next || !atEdge(view, forward)) return false;
      const { type, folded, source = '' } = notebook.state.cells.get(next) ?? {};
      if (type === 'markdown' || folded) selectCell(notebook, next);
      else editCell(notebook, next, caretAt(forward ? 0 : source.length));
      return true;
    };

  return EditorState.create({
    doc,
    extensions: [
      keymap.of([
        { key: 'Escape', run: leave },
        { key: 'Ctrl-m', run: leave },
        { key: 'ArrowUp', run: cross(false) },
        { key: 'ArrowDown', run: cross(true) },
      ]),
      setup.of(initial),
      anyEditor(),
      inList,
      pasting(notebook, cellId),
      EditorView.domEventObservers({
        focus: (_, view) => {
          markActive(notebook, cellId, true);
          notebook.set({ cursor: cursorOf(view.state) });
        },
      }),
      EditorView.updateListener.of((update) => follow(notebook, cellId, update)),
    ],
  });
}

function follow(notebook: Notebook, cellId: string, update: ViewUpdate): void {
  // An editor that the person has only scrolled past has nothing worth keeping.
  if (notebook.state.active === cellId || update.docChanged || notebook.editorStates.has(cellId)) {
    notebook.editorStates.set(cellId, update.state);
  }
  if (update.transactions.some((each) => each.docChanged && !each.annotation(fromStore))) {
    noteKeystroke();
    notebook.file.lastDone = 'typing';
    notebook.file.replica.type(cellId, update.state.doc.toString());
  }
  if ((update.selectionSet || update.docChanged) && notebook.state.active === cellId) {
    notebook.set({ cursor: cursorOf(update.state) });
  }
}

function cursorOf(state: EditorState): Notebook['state']['cursor'] {
  const position = (offset: number) => {
    const line = state.doc.lineAt(offset);
    return { line: line.number - 1, column: offset - line.from };
  };
  const { from, to, head } = state.selection.main;
  if (from === to) return { cursor: position(head) };
  const selectedText = state.sliceDoc(from, to);
  return { cursor: position(head), selection: { start: position(from), end: position(to) }, selectedText };
}

/** On the first or the last line as the person sees it, which with wrapping is part of a line. */
function atEdge(view: EditorView, forward: boolean): boolean {
  const { selection, doc } = view.state;
  if (!selection.main.empty) return false;
  return (
    view.moveToLineBoundary(selection.main, forward).head === (forward ? doc.length : 0) ||
    (!view.lineWrapping && doc.lineAt(selection.main.head).number === (forward ? doc.lines : 1))
  );
}

let layer: HTMLElement | undefined;

function tooltipLayer(): HTMLElement {
  layer ??= document.body.appendChild(Object.assign(document.createElement('div'), { className: 'nb-tooltips' }));
  return layer;
}
