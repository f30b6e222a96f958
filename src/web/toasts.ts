import { create } from 'zustand';

export interface ToastNote {
  readonly text: string;
  readonly action?: { readonly label: string; run(): void };
}

const MOST_AT_ONCE = 3;

export const useToasts = create<readonly ToastNote[]>(() => []);

export function dismissToast(text: string): void {
  useToasts.setState((notes) => notes.filter((note) => note.text !== text), true);
}

export function toast(text: string, action?: ToastNote['action']): void {
  dismissToast(text);
  useToasts.setState((notes) => [...notes, { text, action }].slice(-MOST_AT_ONCE), true);
}
