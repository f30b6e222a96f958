import { create } from 'zustand';

export type Overlay =
  | { readonly kind: 'palette' | 'keys' | 'settings' | 'connect' | 'rules' | 'sessions' }
  | { readonly kind: 'rename' | 'delete' | 'session-rules'; readonly sessionId: string };

/** What lies over the page: one thing at a time. */
export const useOverlay = create<Overlay | null>(() => null);

export function openOverlay(overlay: Overlay): void {
  useOverlay.setState(overlay, true);
}

export function closeOverlay(): void {
  useOverlay.setState(null, true);
}
