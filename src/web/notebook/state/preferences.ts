import { create } from 'zustand';
import { persist } from 'zustand/middleware';

export interface EditorPreferences {
  readonly lineNumbers: boolean;
  readonly wrapLines: boolean;
}

export const useEditorPreferences = create<EditorPreferences>()(
  persist((): EditorPreferences => ({ lineNumbers: false, wrapLines: true }), { name: 'sayso.editor', version: 1 }),
);

export function togglePreference(name: keyof EditorPreferences): void {
  useEditorPreferences.setState((preferences) => ({ [name]: !preferences[name] }));
}
