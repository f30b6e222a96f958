import { keptStore } from '../../ui/kept-store.ts';

export const THEMES = [
  { id: 'system', name: 'System' },
  { id: 'light', name: 'Light' },
  { id: 'dark', name: 'Dark' },
] as const;

interface Preferences {
  readonly theme: (typeof THEMES)[number]['id'];
  readonly notifications: boolean;
  readonly sessionList: boolean;
  /** Without it, the list of sessions is hidden too. */
  readonly sessionColumn: boolean;
}

const STORAGE_KEY = 'sayso.preferences';
const DEFAULTS: Preferences = { theme: 'system', notifications: true, sessionList: true, sessionColumn: true };

/** What belongs to this browser, and not to the server. */
export const usePreferences = keptStore('localStorage', STORAGE_KEY, DEFAULTS);

addEventListener('storage', ({ key }) => {
  if (key === STORAGE_KEY) void usePreferences.persist.rehydrate();
});

export function applyTheme(): void {
  const apply = ({ theme }: Preferences): void => document.documentElement.setAttribute('data-theme', theme);
  apply(usePreferences.getState());
  usePreferences.subscribe(apply);
}
