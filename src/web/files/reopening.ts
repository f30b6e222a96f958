import { isWithin } from '../../core/paths.ts';
import { findTab, newView, placeTab, tabRows, useTabs } from '../notebook/state/tabs.ts';
import { openViewer, useViewers } from '../viewer/store.ts';
import { afterMove } from './paths.ts';

/** Notes the tabs and viewers of what is about to be deleted. The result opens them again, given where it came back. */
export function noteViewsIn(path: string): (to: string) => void {
  const { front } = useTabs.getState();
  const tabs = tabRows().flatMap((row, side) =>
    row.flatMap((tab, index) => (isWithin(tab.path, path) ? { tab, side, index, place: tab.place } : [])),
  );
  const viewers = useViewers.getState().open.filter((viewed) => isWithin(viewed.path, path) && !viewed.variable);
  return (to) => {
    const closed = tabs.filter(({ tab }) => !findTab(afterMove(tab.path, { path, to })));
    for (const { tab, side, index, place } of closed) {
      const view = newView(afterMove(tab.path, { path, to }));
      view.place = place;
      placeTab(view, side, tabRows()[side]?.[index], tab === front);
    }
    for (const viewed of viewers) openViewer({ path: afterMove(viewed.path, { path, to }) });
  };
}
