import type { ComponentProps, ReactElement } from 'react';

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** The trigger for a menu that opens where the person right-clicked. */
export function triggerAt({ x, y }: Point, label: string): ReactElement<ComponentProps<'button'>> {
  return <button type="button" aria-label={label} style={{ position: 'fixed', left: x, top: y }} />;
}
