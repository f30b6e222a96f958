const PAUSE_MS = 2000;

let lastKeystroke = Number.NEGATIVE_INFINITY;

export function noteKeystroke(): void {
  lastKeystroke = performance.now();
}

/** While the person types in a cell, nothing but their own keys may scroll the notebook or change its tab. */
export function isTyping(): boolean {
  return performance.now() - lastKeystroke < PAUSE_MS && document.activeElement?.closest('.cm-editor') != null;
}
