import { useLayoutEffect, useRef, useState } from 'react';
import type { Card } from '../../core/approval/card.ts';
import { listen, stopAll } from '../listening.ts';

/** How long a card must have been in front, unchanged, before it takes a yes. */
const GUARD_MS = 300;
const DOUBLE_CLICK_MS = 500;

let lastClickedAnswer = Number.NEGATIVE_INFINITY;

/** Keeps the buttons of the next card off for the time of a double click, also one in which the pointer moves. */
export function noteClickedAnswer(): void {
  lastClickedAnswer = performance.now();
}

export interface Guard {
  /** The buttons can be used. */
  readonly ready: boolean;
  /** Goes by when the key was pressed, not by when a busy page got round to it. */
  wasSeenBefore(event: Event): boolean;
}

export function useCardGuard(card: Card | undefined): Guard {
  const shown = card && `${card.id}/${card.version}`;
  const shownAt = useRef(0);
  const [readyFor, setReadyFor] = useState<string>();

  useLayoutEffect(() => {
    let timer: ReturnType<typeof setTimeout>;
    const restart = (): void => {
      shownAt.current = performance.now();
      setReadyFor(undefined);
      clearTimeout(timer);
      const wait = Math.max(GUARD_MS, lastClickedAnswer + DOUBLE_CLICK_MS - shownAt.current);
      timer = setTimeout(() => setReadyFor(shown), wait);
    };
    restart();
    // A card also comes to the front with its browser tab.
    return stopAll([listen(document, ['visibilitychange'], restart), () => clearTimeout(timer)]);
  }, [shown]);

  return {
    ready: shown !== undefined && readyFor === shown,
    wasSeenBefore: (event) => event.timeStamp - shownAt.current >= GUARD_MS,
  };
}
