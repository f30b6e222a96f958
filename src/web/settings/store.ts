import { create } from 'zustand';
import type { SettingsView } from '../../protocol/settings.ts';
import { onEvent } from '../connection.ts';

/** Null until the server has sent them. */
export const useSettings = create<SettingsView | null>(() => null);

onEvent('settings', (settings) => useSettings.setState(settings, true));
