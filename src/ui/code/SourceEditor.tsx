import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from '@codemirror/language';
import { Annotation, Compartment, EditorState } from '@codemirror/state';
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import { type ReactNode, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { INVISIBLE } from './invisible.ts';
import { languageNamed, useLanguages } from './languages.ts';
import { changeBetween } from './text-change.ts';

interface SourceEditorProps {
  readonly label: string;
  readonly text: string;
  readonly language: string | undefined;
  /** Where the cursor starts. */
  readonly cursor: number;
  onChange(text: string): void;
}

const fromProps = Annotation.define<boolean>();
const colouring = new Compartment();

/** An editor for code that is in no cell. It takes the keyboard as it opens. */
export function SourceEditor({ label, text, language, cursor, onChange }: SourceEditorProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const typed = useEffectEvent(onChange);
  useLanguages();
  const grammar = languageNamed(language);

  // biome-ignore lint/correctness/useExhaustiveDependencies: the effects below follow the props
  useLayoutEffect(() => {
    const view = new EditorView({
      doc: text,
      selection: { anchor: Math.min(cursor, text.length) },
      parent: host.current as Element,
      extensions: [
        // A carriage return stays in the text, and shows.
        EditorState.lineSeparator.of('\n'),
        EditorView.clipboardInputFilter.of((pasted) => pasted.replaceAll('\r\n', '\n')),
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        [history(), lineNumbers(), bracketMatching(), highlightSpecialChars({ addSpecialChars: INVISIBLE })],
        [indentOnInput(), indentUnit.of('    '), syntaxHighlighting(classHighlighter), colouring.of([])],
        EditorView.lineWrapping,
        keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((each) => each.annotation(fromProps))) typed(state.doc.toString());
        }),
      ],
    });
    editor.current = view;
    view.focus();
    view.dispatch({ scrollIntoView: true });
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => editor.current?.dispatch({ effects: colouring.reconfigure(grammar ?? []) }), [grammar]);

  useLayoutEffect(() => {
    const shown = editor.current?.state.doc.toString() ?? text;
    if (shown !== text)
      editor.current?.dispatch({ changes: changeBetween(shown, text), annotations: fromProps.of(true) });
  }, [text]);

  return <div ref={host} className="source-editor" />;
}
