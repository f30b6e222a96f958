import { z } from 'zod/mini';

const storedTab = z.object({ path: z.string(), place: z.nullable(z.object({ row: z.string(), past: z.number() })) });
const storedTabs = z.object({ version: z.literal(1), tabs: z.array(storedTab), front: z.nullable(z.string()) });
type StoredTabs = Omit<z.infer<typeof storedTabs>, 'version'>;

// One port can serve another folder tomorrow.
const keyFor = (root: string): string => `sayso.tabs:${root}`;

/** A reloaded page gets its own tabs back, and a new page those of the page that was used last. */
export function loadTabs(root: string): StoredTabs {
  const text = sessionStorage.getItem(keyFor(root)) ?? localStorage.getItem(keyFor(root));
  return storedTabs.safeParse(JSON.parse(text ?? 'null')).data ?? { tabs: [], front: null };
}

export function storeTabs(root: string, tabs: StoredTabs): void {
  const text = JSON.stringify({ version: 1, ...tabs });
  sessionStorage.setItem(keyFor(root), text);
  localStorage.setItem(keyFor(root), text);
}
