import { create } from 'zustand';
import { persist } from 'zustand/middleware';

export interface Preferences {
  readonly lineNumbers: boolean;
  readonly wrapLines: boolean;
}

export const usePreferences = create<Preferences>()(
  persist((): Preferences => ({ lineNumbers: false, wrapLines: true }), { name: 'sayso.editor', version: 1 }),
);

export function togglePreference(name: keyof Preferences): void {
  usePreferences.setState((preferences) => ({ [name]: !preferences[name] }));
}
