/** Safari types, deletes and pastes wherever the caret is, even in an editor that no longer has the keyboard. */
export function dropCaretWithFocus(): void {
  addEventListener('focusout', ({ target }) => {
    // It stays the active element when it is only the window that loses the keyboard.
    const left = target instanceof HTMLElement && target.isContentEditable && document.activeElement !== target;
    if (left && target.contains(getSelection()?.anchorNode ?? null)) getSelection()?.removeAllRanges();
  });
}
