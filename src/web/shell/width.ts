import { create } from 'zustand';
import { reveal } from '../bridge.ts';
import { focusMessageBox } from '../chat/drafts.ts';
import { usePreferences } from '../settings/preferences.ts';
import { openOverlay } from './overlay.ts';

export type Pane = 'session' | 'notebook';

const threeColumns = matchMedia('(width >= 1040px)');
const twoColumns = matchMedia('(width >= 740px)');

const countColumns = (): number => 1 + Number(twoColumns.matches) + Number(threeColumns.matches);

/** How many columns fit side by side, and which one shows where only one does. */
export const useRoom = create<{ readonly columns: number; readonly pane: Pane }>(() => ({
  columns: countColumns(),
  pane: 'session',
}));

for (const query of [twoColumns, threeColumns]) {
  query.addEventListener('change', () => useRoom.setState({ columns: countColumns() }));
}
reveal.on(() => useRoom.setState({ pane: 'notebook' }));
focusMessageBox.on(() => useRoom.setState({ pane: 'session' }));

export function isShown(wanted: Pane, { columns, pane } = useRoom.getState()): boolean {
  return columns > 1 || pane === wanted;
}

export function useSessionListShown(): boolean {
  const wanted = usePreferences((preferences) => preferences.sessionList);
  return useRoom(({ columns }) => columns === 3) && wanted;
}

/** Where the list has no room for a column, it opens over the page. */
export function toggleSessionList(): void {
  if (threeColumns.matches) usePreferences.setState(({ sessionList }) => ({ sessionList: !sessionList }));
  else openOverlay({ kind: 'sessions' });
}
