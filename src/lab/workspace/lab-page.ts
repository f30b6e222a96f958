import { NotebookActions, type NotebookPanel } from '@jupyterlab/notebook';
import { type Position, textBetween } from '../../core/notebook/positions.ts';
import type { ChartToDraw, Focus, OpenPages } from '../../core/session/open-pages.ts';
import { Signal } from '../../core/signal.ts';
import { drawChart } from '../chart-picture.ts';
import { cellIn, type Jupyter, onEachView, viewsOf } from '../jupyter.ts';
import { renderedSelection } from './output-selection.ts';
import type { LabWorkspace } from './workspace.ts';

/** The person's views. The gate lives in their page, so there is always one, and no keystroke is ever on its way. */
export class LabPage implements OpenPages {
  readonly hasPage = true;
  readonly lastViewClosed = new Signal<string>();
  readonly lastPageClosed = new Signal();
  readonly frontChanged = new Signal();
  readonly #jupyter: Jupyter;
  readonly #workspace: LabWorkspace;

  constructor(jupyter: Jupyter, workspace: LabWorkspace) {
    this.#workspace = workspace;
    this.#jupyter = jupyter;
    jupyter.tracker.currentChanged.connect(() => this.frontChanged.emit());
    onEachView(jupyter, (view) => {
      const { context } = view;
      view.disposed.connect(
        () => viewsOf(jupyter, context.path).length === 0 && this.lastViewClosed.emit(context.path),
      );
    });
  }

  get frontPath(): string | null {
    return this.#jupyter.tracker.currentWidget?.context.path ?? null;
  }

  get openPaths(): readonly string[] {
    return [...new Set(this.#jupyter.tracker.filter(() => true).map(({ context }) => context.path))];
  }

  focusIn(path: string): Focus | null {
    const notebook = viewsOf(this.#jupyter, path)[0]?.content;
    if (!notebook?.activeCell) return null;
    const { model, editor } = notebook.activeCell;
    const cells = { cellId: model.id, selectedCellIds: notebook.selectedCells.map((cell) => cell.model.id) };
    const rendered = renderedSelection(notebook.activeCell);
    if (rendered || !editor) return { ...cells, ...rendered };
    const { start, end } = editor.getSelection();
    const selection =
      editor.getOffsetAt(start) <= editor.getOffsetAt(end) ? { start, end } : { start: end, end: start };
    const selectedText = textBetween(model.sharedModel.getSource(), selection);
    return { ...cells, cursor: editor.getCursorPosition(), ...(selectedText && { selection, selectedText }) };
  }

  show(path: string, { activate, focus }: { readonly activate: boolean; readonly focus?: Focus }): void {
    const [view] = viewsOf(this.#jupyter, path);
    if (!view) return;
    if (activate) this.#jupyter.app.shell.activateById(view.id);
    if (focus) void pointAt(view, focus, activate);
  }

  drawChart({ chart }: ChartToDraw): Promise<string | null> {
    return drawChart(chart);
  }

  /** Only outputs can be behind, and Restore needs them as they are when a change takes them out. */
  async collectTyping(path: string): Promise<void> {
    this.#workspace.find(path)?.mirror.readOutputs();
  }
}

/** Resolves once the cell is drawn, which in a windowed notebook it may not have been. */
export async function scrollToCell(view: NotebookPanel, cellId: string): Promise<void> {
  const cell = cellIn(view, cellId);
  if (!cell) return;
  if (cell.isHidden) NotebookActions.expandParent(cell, view.content);
  // It fails when a later scroll takes its place.
  await view.content.scrollToItem(view.content.widgets.indexOf(cell)).catch(() => {});
  await cell.ready;
}

async function pointAt(
  view: NotebookPanel,
  { cellId, cursor, selection }: Focus,
  takesKeyboard: boolean,
): Promise<void> {
  const { content } = view;
  const cell = cellIn(view, cellId);
  if (!cell) return;
  // The person's keystrokes must not go on in another cell.
  if (takesKeyboard || content.mode !== 'edit') {
    content.deselectAll();
    content.activeCellIndex = content.widgets.indexOf(cell);
  }
  await scrollToCell(view, cellId);
  const { editor } = cell;
  const range = selection ?? (cursor && { start: cursor, end: cursor });
  if (!editor || !range) return;
  const clamp = ({ line, column }: Position): { line: number; column: number } => {
    const within = Math.min(line, editor.lineCount - 1);
    return { line: within, column: Math.min(column, editor.getLine(within)?.length ?? 0) };
  };
  editor.setSelection({ start: clamp(range.start), end: clamp(range.end) });
  if (takesKeyboard) editor.focus();
}
