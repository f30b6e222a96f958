import { create } from 'zustand';
import type { Events } from '../../protocol/events.ts';
import { onEvent } from '../connection.ts';

/** Null until the server has sent them. */
export const useSettings = create<Events['settings'] | null>(() => null);

onEvent('settings', (settings) => useSettings.setState(settings, true));
