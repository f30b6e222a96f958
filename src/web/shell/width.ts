import { create } from 'zustand';
import { usePreferences } from '../settings/preferences.ts';
import { openOverlay } from './overlay.ts';

const threeColumns = matchMedia('(width >= 1040px)');
const twoColumns = matchMedia('(width >= 740px)');

const countColumns = (): number => 1 + Number(twoColumns.matches) + Number(threeColumns.matches);

/** How many columns fit side by side. */
export const useColumnCount = create(countColumns);

for (const query of [twoColumns, threeColumns]) {
  query.addEventListener('change', () => useColumnCount.setState(countColumns()));
}

export function useSessionListShown(): boolean {
  const wanted = usePreferences((preferences) => preferences.sessionList);
  return useColumnCount() === 3 && wanted;
}

/** Where the list has no room for a column, it opens over the page. */
export function toggleSessionList(): void {
  if (threeColumns.matches) usePreferences.setState(({ sessionList }) => ({ sessionList: !sessionList }));
  else openOverlay({ kind: 'sessions' });
}
