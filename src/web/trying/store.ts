import { create } from 'zustand';
import type { TriesView } from '../../protocol/tries.ts';
import { logFault } from '../attempt.ts';
import { call, onEvent } from '../connection.ts';

export const useTries = create<TriesView>(() => ({ tries: [], whyNone: {} }));

const watch = (): void => void call('try.watch', {}).catch(logFault);

onEvent('tries', (view) => useTries.setState(view));
onEvent('welcome', watch);
watch();
