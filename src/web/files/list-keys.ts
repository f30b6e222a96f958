import type { KeyboardEvent } from 'react';
import { parentOf } from '../../core/paths.ts';
import type { WorkspaceEntry } from '../../core/workspace.ts';
import { hasMod } from '../../ui/controls/index.ts';
import { chordOf } from '../notebook/commands/keys.ts';
import { indexAfterKey } from '../panels/list-keys.ts';
import { FILE_COMMANDS, runOn } from './commands.ts';
import { enterDirectory, select, useFiles, useView } from './store.ts';

const PAGE = 20;
const TYPING_MS = 800;

let typed = { text: '', at: 0 };

/** What is selected but out of the list, as behind a filter, is never acted on. */
export function selectedIn(entries: readonly WorkspaceEntry[]): WorkspaceEntry[] {
  const selected = new Set(useFiles.getState().selected);
  return entries.filter(({ path }) => selected.has(path));
}

export function selectRangeTo(entries: readonly WorkspaceEntry[], active: string): void {
  const paths = entries.map(({ path }) => path);
  const to = paths.indexOf(active);
  const anchor = paths.indexOf(useFiles.getState().anchor ?? active);
  const from = anchor < 0 ? to : anchor;
  useFiles.setState({ active, anchor: paths[from], selected: paths.slice(Math.min(from, to), Math.max(from, to) + 1) });
}

export function toggleSelected(path: string): void {
  useFiles.setState(({ selected }) => ({
    active: path,
    anchor: path,
    selected: selected.includes(path) ? selected.filter((other) => other !== path) : [...selected, path],
  }));
}

/** Returns whether the key meant anything. */
export function handleListKey(event: KeyboardEvent, entries: readonly WorkspaceEntry[]): boolean {
  const chord = chordOf(event.nativeEvent);
  const index = entries.findIndex(({ path }) => path === useFiles.getState().active);
  const current = entries[index];
  const moved = indexAfterKey(event.key, index, entries.length, PAGE);
  const command = FILE_COMMANDS.flat().find(({ keys }) => keys?.includes(chord));

  if (command) {
    if (!event.repeat) runOn(command, selectedIn(entries));
  } else if (moved !== undefined) {
    const next = entries[moved]?.path;
    if (next === undefined) return false;
    if (event.shiftKey) selectRangeTo(entries, next);
    else if (hasMod(event)) useFiles.setState({ active: next });
    else select([next]);
  } else if (chord === 'Backspace' || chord === 'ArrowLeft') enterDirectory(parentOf(useView.getState().directory));
  else if (chord === 'ArrowRight' && current?.type === 'directory') enterDirectory(current.path);
  else if (chord === 'Mod-A') useFiles.setState({ selected: entries.map(({ path }) => path) });
  else if (event.key === ' ' && current) toggleSelected(current.path);
  else if (event.key.length === 1 && !event.ctrlKey && !event.metaKey) goToTyped(event, entries);
  else return false;
  return true;
}

function goToTyped({ key, timeStamp }: KeyboardEvent, entries: readonly WorkspaceEntry[]): void {
  typed = { text: (timeStamp - typed.at < TYPING_MS ? typed.text : '') + key.toLowerCase(), at: timeStamp };
  const found = entries.find(({ name }) => name.toLowerCase().startsWith(typed.text));
  if (found) select([found.path]);
}
