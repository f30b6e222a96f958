import type { Cell } from '../notebook/cell.ts';

/**
 * Which paths an agent may be told where code is hidden. A cell can open a file through a hidden function or name, so it
 * is not enough that a visible cell did: visible code has to spell each part of the path too.
 */
export function spelledIn(visible: readonly Cell[]): (path: string) => boolean {
  let text: string | undefined;
  const known = new Map<string, boolean>();
  return (path) => {
    text ??= visible.map(({ source }) => source).join('\n');
    // A module is imported without its ending.
    const parts = path.replace(/(\/__init__)?\.py$/, '').split('/');
    const isSpelled = known.get(path) ?? parts.every((part) => text?.includes(part));
    known.set(path, isSpelled);
    return isSpelled;
  };
}
