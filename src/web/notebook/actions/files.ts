import { report } from '../../attempt.ts';
import { call } from '../../connection.ts';
import { nameOf, parentOf } from '../../files/paths.ts';
import { openTab, useTabs } from '../state/tabs.ts';

/** With no path, it is the first free "Untitled", beside the notebook in front. */
export function createNotebook(path?: string): void {
  const directory = parentOf(path ?? useTabs.getState().front?.path ?? '');
  call('files.create', { directory, name: path && nameOf(path) }).then((created) => {
    openTab(created.path).set({ editing: true, focusWish: true });
  }, report);
}

export function withExtension(path: string): string {
  return path.endsWith('.ipynb') ? path : `${path}.ipynb`;
}

const MINUTES_IN = { year: 525_600, month: 43_200, day: 1440, hour: 60, minute: 1 };
const relative = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });

/** Such as "3 hours ago". */
export function describeAge(modified: string): string {
  const minutes = (Date.now() - Date.parse(modified)) / 60_000;
  const [unit, size] = Object.entries(MINUTES_IN).find(([, size]) => minutes >= size) ?? [];
  return size ? relative.format(-Math.floor(minutes / size), unit as Intl.RelativeTimeFormatUnit) : 'just now';
}
