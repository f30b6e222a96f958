import type { ReactNode } from 'react';

const IS_MAC = /Mac|iPhone|iPad/.test(navigator.platform);

const EVERYWHERE = { Enter: '↵', Escape: 'Esc', ArrowUp: '↑', ArrowDown: '↓', ArrowLeft: '←', ArrowRight: '→' };
const SYMBOLS: Record<string, string> = IS_MAC
  ? { ...EVERYWHERE, Mod: '⌘', Shift: '⇧', Alt: '⌥', Ctrl: '⌃' }
  : { ...EVERYWHERE, Mod: 'Ctrl' };

/** ⌘ on macOS, Ctrl elsewhere. */
export function hasMod(event: { readonly metaKey: boolean; readonly ctrlKey: boolean }): boolean {
  return IS_MAC ? event.metaKey : event.ctrlKey;
}

/** Shows keys written as in "Mod-Enter" or "D D". */
export function Kbd({ keys, decorative }: { readonly keys: string; readonly decorative?: boolean }): ReactNode {
  const text = keys
    .split(' ')
    .map((chord) =>
      chord
        .split(/-(?!$)/)
        .map((key) => SYMBOLS[key] ?? key)
        .join(IS_MAC ? '' : ' '),
    )
    .join(' ');
  // A decorative one is drawn by CSS, so that the text of its button is the label alone.
  return decorative ? <kbd className="kbd" aria-hidden data-keys={text} /> : <kbd className="kbd">{text}</kbd>;
}
