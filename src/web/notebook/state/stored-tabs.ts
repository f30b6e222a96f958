import type { ScrollPosition } from './notebook.ts';

const VERSION = 1;
const FRONT_KEY = 'sayso.front';

interface StoredTab {
  readonly path: string;
  readonly place: ScrollPosition | null;
  readonly side: number;
  readonly shown: boolean;
  readonly front: boolean;
}

// One port can serve another folder tomorrow.
const keyFor = (root: string): string => `sayso.tabs:${root}`;

/** A reloaded page gets its own tabs back, and a new page those of the page that was used last. */
export function loadTabs(root: string): StoredTab[] {
  const text = sessionStorage.getItem(keyFor(root)) ?? localStorage.getItem(keyFor(root));
  const stored: { version: number; tabs: StoredTab[] } | null = JSON.parse(text ?? 'null');
  return stored?.version === VERSION ? stored.tabs : [];
}

export function storeTabs(root: string, tabs: readonly StoredTab[]): void {
  const text = JSON.stringify({ version: VERSION, tabs });
  sessionStorage.setItem(keyFor(root), text);
  localStorage.setItem(keyFor(root), text);
  localStorage.setItem(FRONT_KEY, tabs.find(({ front }) => front)?.path ?? '');
}

/** What a new page will show first, as far as it can tell before it knows its folder. */
export function likelyNotebook(): string | undefined {
  return new URLSearchParams(location.search).get('notebook') || localStorage.getItem(FRONT_KEY) || undefined;
}
