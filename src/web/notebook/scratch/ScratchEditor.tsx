import { EditorState } from '@codemirror/state';
import { EditorView, keymap, placeholder } from '@codemirror/view';
import { type ReactNode, useLayoutEffect, useMemo, useRef } from 'react';
import { useStore } from 'zustand';
import { assistance } from '../editor/assistance.ts';
import { anyEditor, cellSetup, setup } from '../editor/extensions.ts';
import { useCellLanguage } from '../editor/language.ts';
import { type Notebook, useNotebook } from '../state/notebook.ts';
import { useEditorPreferences } from '../state/preferences.ts';
import { noteKeystroke } from '../state/typing.ts';
import { closeScratch, runScratch } from './actions.ts';
import { scratchOf } from './store.ts';

export function ScratchEditor(): ReactNode {
  const notebook = useNotebook();
  const store = scratchOf(notebook);
  const wantsFocus = useStore(store, (state) => state.wantsFocus);
  const language = useCellLanguage('', 'code');
  const preferences = useEditorPreferences();
  const wanted = useMemo(
    () => [assistance(notebook, 'code'), language, cellSetup('code', preferences)],
    [notebook, language, preferences],
  );
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);

  useLayoutEffect(() => {
    const state = store.getState().editor ?? createState(notebook);
    const made = new EditorView({ state, parent: host.current ?? undefined });
    view.current = made;
    return () => made.destroy();
  }, [notebook, store]);
  useLayoutEffect(() => view.current?.dispatch({ effects: setup.reconfigure(wanted) }), [wanted]);
  useLayoutEffect(() => {
    if (!wantsFocus) return;
    store.setState({ wantsFocus: false });
    view.current?.focus();
  }, [store, wantsFocus]);

  return <div ref={host} className="nb-editor" />;
}

function createState(notebook: Notebook): EditorState {
  const keysFor = (act: (notebook: Notebook) => void, ...keys: string[]) =>
    keys.map((key) => ({
      key,
      run() {
        act(notebook);
        return true;
      },
    }));
  return EditorState.create({
    extensions: [
      keymap.of([
        ...keysFor(runScratch, 'Shift-Enter', 'Mod-Enter', 'Ctrl-Enter'),
        ...keysFor(closeScratch, 'Escape', 'Mod-b'),
      ]),
      EditorView.contentAttributes.of({ 'aria-label': 'Scratch code', tabindex: '0' }),
      setup.of([]),
      anyEditor(),
      placeholder('Look at a value, or try an idea'),
      EditorView.updateListener.of(({ state, docChanged }) => {
        if (docChanged) noteKeystroke();
        scratchOf(notebook).setState({ editor: state });
      }),
    ],
  });
}
