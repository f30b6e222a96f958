import { hasMod } from '../../ui/controls/index.ts';
import { type Command, commands } from '../bridge.ts';
import { closeDialog, showDialog, useDialog } from '../dialog.ts';
import { showPanel, visitPanel } from '../panels/store.ts';
import { keysOf, PANELS } from '../panels/table.ts';
import { SESSION_COMMANDS } from '../sessions/commands.ts';
import { THEMES, usePreferences } from '../settings/preferences.ts';
import { focusNextColumn } from './Columns.tsx';
import { toggleSessionColumn, toggleSessionList } from './width.ts';

function togglePalette(): void {
  if (useDialog.getState()?.name === 'Palette') closeDialog();
  else showDialog('Palette', {});
}

const showKeys = (): void => showDialog('KeySheet', {});

const PAGE_COMMANDS: readonly Omit<Command, 'group'>[] = [
  { id: 'sayso:palette', title: 'Command palette', keys: 'Mod-K', isEnabled: () => false, run: togglePalette },
  { id: 'sayso:keys', title: 'Keyboard shortcuts', keys: 'Mod-/', run: showKeys },
  { id: 'sayso:next-column', title: 'Go to the next column', keys: 'F6', run: () => focusNextColumn(1) },
  { id: 'sayso:settings', title: 'Settings', run: () => showDialog('SettingsDialog', {}) },
  { id: 'sayso:connect', title: 'Connect an agent', run: () => showDialog('ConnectDialog', {}) },
  { id: 'sayso:folder-rules', title: 'Allowed in this folder', run: () => showDialog('RulesDialog', {}) },
  { id: 'sayso:toggle-sessions', title: 'Show or hide the list of sessions', run: toggleSessionList },
  { id: 'sayso:toggle-session', title: 'Show or hide the session', run: toggleSessionColumn },
  ...PANELS.map((panel) => ({
    id: `sayso:show-${panel.id}`,
    title: `Show ${panel.title}`,
    keys: keysOf(panel),
    run: () => showPanel(panel.id),
  })),
  ...THEMES.map(({ id, name }) => ({
    id: `sayso:theme-${id}`,
    title: `Theme: ${name}`,
    run: () => usePreferences.setState({ theme: id }),
  })),
];

function actionFor(event: KeyboardEvent): (() => void) | undefined {
  const key = event.key.toLowerCase();
  if (key === 'f6') return () => focusNextColumn(event.shiftKey ? -1 : 1);
  if (!hasMod(event) || event.altKey) return undefined;
  if (key === (event.shiftKey ? 'p' : 'k')) return togglePalette;
  const panel = PANELS.find(({ letter }) => event.shiftKey && key === letter.toLowerCase());
  if (panel && !document.querySelector('[role=dialog]')) return () => visitPanel(panel.id);
  // As in JupyterLab.
  if (event.shiftKey && key === 'c') return togglePalette;
  if (event.shiftKey && key === 'h') return showKeys;
  return key === '/' ? showKeys : undefined;
}

export function installCommands(): void {
  commands.unshift(...SESSION_COMMANDS);
  commands.push(...PAGE_COMMANDS.map((command) => ({ ...command, group: 'Sayso' })));
  addEventListener('keydown', (event) => {
    // An editor has the first say: there, ⌘/ makes a comment. Autofill sends key events that have no key.
    const action = event.defaultPrevented || !event.key ? undefined : actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
}
