import { deleteCells } from '../actions/cells.ts';
import { markHiddenText, pasteFromSystem, writeCells } from '../actions/clipboard.ts';
import { useTabs } from '../state/tabs.ts';

const keyboardIsOn = (selector: string): boolean => document.activeElement?.matches(selector) ?? false;
const inCommandMode = (): boolean => keyboardIsOn('.nb-list, .nb-cell, .nb-cell button');

/** On Linux a middle click pastes the selected text wherever the keyboard is, also when it only closes a tab. */
function pasteOnlyUnderPointer(): void {
  let astray = false;
  const note = (event: MouseEvent): void => {
    const [target] = event.composedPath();
    astray = event.button === 1 && !(target instanceof Element && target.closest('.cm-editor, input, textarea'));
    setTimeout(() => {
      astray = false;
    });
  };
  const screen = (event: ClipboardEvent): void => {
    if (!astray) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener('mouseup', note, true);
  addEventListener('paste', screen, true);
}

/** The system's cut, copy and paste act on cells, unless text is selected. They go to no element in particular. */
export function listenToClipboard(): void {
  const copy = (event: ClipboardEvent): void => {
    const { front } = useTabs.getState();
    if (!front || !event.clipboardData || !keyboardIsOn('.nb-list, .nb-list *')) return;
    const text = getSelection()?.toString();
    if (inCommandMode() && !text) {
      writeCells(front, event);
      if (event.type === 'cut') deleteCells(front);
    } else if (event.defaultPrevented) markHiddenText(front, event.clipboardData);
    // The browser would write the clipboard by itself, without our mark.
    else if (inCommandMode() && text && markHiddenText(front, event.clipboardData)) {
      event.clipboardData.setData('text/plain', text);
      event.preventDefault();
    }
  };
  pasteOnlyUnderPointer();
  addEventListener('copy', copy);
  addEventListener('cut', copy);
  addEventListener('dragstart', ({ dataTransfer }) => {
    const { front } = useTabs.getState();
    if (front && dataTransfer && keyboardIsOn('.nb-list *')) markHiddenText(front, dataTransfer);
  });
  addEventListener('paste', (event) => {
    const { front } = useTabs.getState();
    if (!front || !event.clipboardData || !inCommandMode()) return;
    event.preventDefault();
    pasteFromSystem(front, event.clipboardData);
  });
}
