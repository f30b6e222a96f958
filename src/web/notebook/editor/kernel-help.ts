// Completion and help, both from the notebook's kernel.

import {
  acceptCompletion,
  autocompletion,
  type CompletionSource,
  closeCompletion,
  currentCompletions,
  insertCompletionText,
  startCompletion,
} from '@codemirror/autocomplete';
import { indentLess, indentMore } from '@codemirror/commands';
import { type EditorState, type Extension, Prec, StateEffect, StateField } from '@codemirror/state';
import { EditorView, keymap, showTooltip, type Tooltip } from '@codemirror/view';
import { createElement } from 'react';
import { createRoot } from 'react-dom/client';
import { Ansi } from '../../../ui/code/index.ts';
import { logFault, report } from '../../attempt.ts';
import { call } from '../../connection.ts';
import type { Notebook } from '../state/notebook.ts';

const setHelp = StateEffect.define<Tooltip | null>();

const help = StateField.define<Tooltip | null>({
  create: () => null,
  update(shown, transaction) {
    const effect = transaction.effects.find((each) => each.is(setHelp));
    if (effect) return effect.value;
    return transaction.docChanged || transaction.selection ? null : shown;
  },
  provide: (field) => showTooltip.from(field),
});

function closeHelp(view: EditorView): boolean {
  if (!view.state.field(help, false)) return false;
  view.dispatch({ effects: setHelp.of(null) });
  return true;
}

function scrollHelp(pages: number): boolean {
  const shown = document.querySelector('.nb-help');
  shown?.scrollBy(0, pages * shown.clientHeight * 0.85);
  return shown !== null;
}

/** Returns whether there was anything on show to close. */
function dismiss(view: EditorView): boolean {
  const listed = currentCompletions(view.state).length > 0;
  closeCompletion(view);
  return listed || closeHelp(view);
}

/** Tab and Shift-Tab indent where there is nothing before the cursor to ask about. */
function followsCode({ selection: { main }, doc }: EditorState): boolean {
  const line = doc.lineAt(main.head);
  return main.empty && /\S/.test(line.text.slice(0, main.head - line.from));
}

export function kernelHelp(notebook: Notebook): Extension {
  const atCursor = (state: EditorState) => ({
    path: notebook.path,
    code: state.doc.toString(),
    cursor: state.selection.main.head,
  });

  const complete: CompletionSource = async (context) => {
    const found = await call('kernel.complete', atCursor(context.state)).catch(logFault);
    if (!found) return null;
    const [only, ...others] = found.matches;
    // As in a shell, Tab takes the one match without asking.
    if (
      only &&
      others.length === 0 &&
      context.explicit &&
      !context.aborted &&
      context.view?.state.doc === context.state.doc
    ) {
      context.view.dispatch(insertCompletionText(context.view.state, only.text, found.from, found.to));
      return null;
    }
    const options = found.matches.map(({ text, type }) => ({ label: text, detail: type?.replace(/^<.*>$/, '') }));
    return { from: found.from, to: found.to, options, validFor: /^\.?\w+$/ };
  };

  const showHelp = (view: EditorView): boolean => {
    const { doc, selection } = view.state;
    call('kernel.inspect', atCursor(view.state)).then((text) => {
      if (view.state.doc !== doc || !view.hasFocus) return;
      view.dispatch({
        effects: setHelp.of(helpTooltip(selection.main.head, text ?? 'The kernel has no help for this.')),
      });
    }, report);
    return true;
  };

  return [
    help,
    EditorView.focusChangeEffect.of((_, focused) => (focused ? null : setHelp.of(null))),
    // Ahead of completion, which would also swallow an Escape that comes while it has nothing to show.
    Prec.highest(keymap.of([{ key: 'Escape', run: dismiss }])),
    // Only when asked: the kernel can take a second over it, and a run would have to wait behind that.
    autocompletion({ override: [complete], icons: false, activateOnTyping: false, interactionDelay: 0 }),
    keymap.of([
      { key: 'PageDown', run: () => scrollHelp(1) },
      { key: 'PageUp', run: () => scrollHelp(-1) },
      {
        key: 'Tab',
        run: (view) => acceptCompletion(view) || (followsCode(view.state) ? startCompletion(view) : indentMore(view)),
        shift: (view) => (followsCode(view.state) ? showHelp(view) : indentLess(view)),
      },
    ]),
  ];
}

function helpTooltip(pos: number, text: string): Tooltip {
  return {
    pos,
    create() {
      const dom = Object.assign(document.createElement('pre'), { className: 'nb-help', role: 'tooltip' });
      // A click to scroll or select in it must not take the keyboard from the editor.
      dom.onmousedown = (event) => event.preventDefault();
      const root = createRoot(dom);
      root.render(createElement(Ansi, { text }));
      return { dom, destroy: () => queueMicrotask(() => root.unmount()) };
    },
  };
}
