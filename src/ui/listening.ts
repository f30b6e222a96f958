import type { Unsubscribe } from '../core/signal.ts';

/** Listens for all of these events, until the result is called. */
export function listen<E extends Event>(
  target: EventTarget,
  types: readonly string[],
  listener: (event: E) => unknown,
  options?: AddEventListenerOptions,
): Unsubscribe {
  const stop = new AbortController();
  for (const type of types)
    target.addEventListener(type, listener as EventListener, { ...options, signal: stop.signal });
  return () => stop.abort();
}

/** The person has come back from another tab or program. */
export function onComingToFront(act: () => void): Unsubscribe {
  const actIfSeen = () => document.hidden || act();
  return stopAll([listen(window, ['focus'], actIfSeen), listen(document, ['visibilitychange'], actIfSeen)]);
}

export function stopAll(stops: readonly Unsubscribe[]): Unsubscribe {
  return () => {
    for (const stop of stops) stop();
  };
}

/** Acts once, when an element with `content-visibility: auto` first comes near the view. */
export function whenNearView(element: Element, act: () => void): Unsubscribe {
  const stop = listen<ContentVisibilityAutoStateChangeEvent>(element, ['contentvisibilityautostatechange'], (event) => {
    if (event.skipped) return;
    stop();
    act();
  });
  return stop;
}
