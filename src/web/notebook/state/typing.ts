const PAUSE_MS = 2000;

let lastKeystroke = Number.NEGATIVE_INFINITY;

export function noteKeystroke(): void {
  lastKeystroke = performance.now();
}

/** A run ends a spell of typing, so what it brings up may take the view and the keyboard. */
export function endTyping(): void {
  lastKeystroke = Number.NEGATIVE_INFINITY;
}

/** While the person types in a cell, nothing but their own keys may scroll the notebook or change its tab. */
export function isTyping(): boolean {
  return performance.now() - lastKeystroke < PAUSE_MS && document.activeElement?.closest('.cm-editor') != null;
}
