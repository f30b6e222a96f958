// What an editor can be drawn and take a keystroke without. It is fetched once the first one has been painted.

import { closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from '@codemirror/commands';
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from '@codemirror/language';
import { highlightSelectionMatches, selectNextOccurrence, selectSelectionMatches } from '@codemirror/search';
import { EditorState, type Extension } from '@codemirror/state';
import { keymap } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import type { CellType } from '../../../core/notebook/cell.ts';
import type { Notebook } from '../state/notebook.ts';
import { fromStore } from './extensions.ts';
import { kernelHelp } from './kernel-help.ts';

export { redo, undo } from '@codemirror/commands';

const common = [
  history(),
  // What someone else did to the text is a step of undo by itself.
  EditorState.transactionExtender.of((each) =>
    each.annotation(fromStore) ? { annotations: isolateHistory.of('full') } : null,
  ),
  syntaxHighlighting(classHighlighter),
  bracketMatching(),
  indentOnInput(),
  indentUnit.of('    '),
  highlightSelectionMatches({ minSelectionLength: 2 }),
  keymap.of([
    ...defaultKeymap,
    ...historyKeymap,
    indentWithTab,
    { key: 'Mod-d', run: selectNextOccurrence, preventDefault: true },
    { key: 'Mod-Shift-l', run: selectSelectionMatches },
  ]),
];

export function assistance(notebook: Notebook, type: CellType): Extension {
  return [type === 'code' ? [kernelHelp(notebook), closeBrackets(), keymap.of(closeBracketsKeymap)] : [], common];
}
