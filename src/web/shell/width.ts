import { create } from 'zustand';
import { useCards } from '../approvals/store.ts';
import { askAgent, reveal } from '../bridge.ts';
import { focusMessageBox } from '../chat/drafts.ts';
import { showDialog } from '../dialog.ts';
import { usePanelFocusWish, useSidePanel } from '../panels/store.ts';
import { usePreferences } from '../settings/preferences.ts';

export type Pane = 'session' | 'notebook' | 'side';

const fourColumns = matchMedia('(width >= 1340px)');
const threeColumns = matchMedia('(width >= 1040px)');
const twoColumns = matchMedia('(width >= 740px)');
const QUERIES = [twoColumns, threeColumns, fourColumns];

const countColumns = (): number => 1 + QUERIES.filter(({ matches }) => matches).length;

/** How many columns fit side by side, and which one shows where only one does. */
export const useRoom = create<{ readonly columns: number; readonly pane: Pane }>(() => ({
  columns: countColumns(),
  pane: 'session',
}));

for (const query of QUERIES) {
  query.addEventListener('change', () => useRoom.setState({ columns: countColumns() }));
}
reveal.on(() => useRoom.setState({ pane: 'notebook' }));
focusMessageBox.on(() => {
  useRoom.setState({ pane: 'session' });
  // The box is not there to hear this one.
  if (bringSessionBack()) requestAnimationFrame(() => focusMessageBox.emit());
});
askAgent.on(() => {
  useRoom.setState({ pane: 'session' });
  bringSessionBack();
});
useCards.subscribe((now, before) => now.cards.length > before.cards.length && bringSessionBack());
usePanelFocusWish.subscribe((wished) => wished && useRoom.setState({ pane: 'side' }));
useSidePanel.subscribe(({ open }) => {
  if (open === null && useRoom.getState().pane === 'side') useRoom.setState({ pane: 'notebook' });
});

/** The list of sessions is the first to give way to a side panel. */
const fitsList = (columns: number, withSide: boolean): boolean => columns >= (withSide ? 4 : 3);

export function isShown(wanted: Pane, { columns, pane } = useRoom.getState()): boolean {
  return columns > 1 || pane === wanted;
}

/** Returns whether it was hidden. */
function bringSessionBack(): boolean {
  const hidden = !usePreferences.getState().sessionColumn;
  if (hidden) toggleSessionColumn();
  return hidden;
}

export function toggleSessionColumn(): void {
  usePreferences.setState(({ sessionColumn }) => ({ sessionColumn: !sessionColumn }));
}

/** With room for one column, the switch at the foot decides. */
export function useSessionColumnShown(): boolean {
  const single = useRoom(({ columns }) => columns === 1);
  return usePreferences(({ sessionColumn }) => sessionColumn) || single;
}

export function useSessionListShown(): boolean {
  const wanted = usePreferences(({ sessionList, sessionColumn }) => sessionList && sessionColumn);
  const withSide = useSidePanel(({ open }) => open !== null);
  return useRoom(({ columns }) => fitsList(columns, withSide)) && wanted;
}

/** Where the list has no room for a column, it opens over the page. */
export function toggleSessionList(): void {
  const fits =
    usePreferences.getState().sessionColumn && fitsList(countColumns(), useSidePanel.getState().open !== null);
  if (fits) usePreferences.setState(({ sessionList }) => ({ sessionList: !sessionList }));
  else showDialog('SessionDrawer', {});
}
