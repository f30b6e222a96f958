import type { ComponentProps, ReactNode } from 'react';
import { createContext } from 'react';
import { createPortal } from 'react-dom';
import { lazyModule } from '../lazy-module.tsx';

export const popups = lazyModule(() => import('./popups.ts'));

/** Where menus, tooltips and dialogs are put, for a host whose styles don't reach the document's body. */
export const OverlayHome = createContext<HTMLElement | undefined>(undefined);

/**
 * Stands in for the element that a popup belongs to. Were that element the library's own trigger, the page could not
 * be drawn before the library had come, and each button would cost a dozen components.
 */
export function Anchor({ over, ref }: { readonly over: Element } & Pick<ComponentProps<'span'>, 'ref'>): ReactNode {
  const { left, top, width, height } = over.getBoundingClientRect();
  const style = { position: 'fixed', left, top, width, height, pointerEvents: 'none' } as const;
  return createPortal(<span ref={ref} style={style} />, document.body);
}
