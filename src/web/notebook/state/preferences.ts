import { keptStore } from '../../../ui/kept-store.ts';

export type EditorPreferences = ReturnType<typeof useEditorPreferences.getState>;

export const useEditorPreferences = keptStore('localStorage', 'sayso.editor', { lineNumbers: false, wrapLines: true });

export function togglePreference(name: keyof EditorPreferences): void {
  useEditorPreferences.setState((preferences) => ({ [name]: !preferences[name] }));
}
