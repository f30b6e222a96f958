import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';

/** A store that outlasts a reload: in `sessionStorage` for one browser tab, in `localStorage` for them all. */
export function keptStore<State>(storage: 'sessionStorage' | 'localStorage', name: string, initial: State) {
  return create(persist(() => initial, { name, version: 1, storage: createJSONStorage<State>(() => window[storage]) }));
}
