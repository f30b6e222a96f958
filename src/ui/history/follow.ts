import { type RefObject, useLayoutEffect, useRef, useState } from 'react';
import { listen, stopAll } from '../listening.ts';

/** Nearer to the end than this counts as being there. */
const SLACK_PX = 24;
/** For this long after a change of size, the virtual list may move the position by itself. */
const SETTLING_MS = 500;
const STEERING = ['wheel', 'touchmove', 'keydown'];

interface Following {
  readonly scroller: RefObject<HTMLDivElement | null>;
  readonly atEnd: boolean;
  goToEnd(): void;
}

/** Keeps a scroller at its end as its content grows, but only while the person has left it there. */
export function useFollowEnd(): Following {
  const scroller = useRef<HTMLDivElement>(null);
  const follower = useRef<Follower>(null);
  const [atEnd, setAtEnd] = useState(true);
  useLayoutEffect(() => {
    follower.current = scroller.current && followEnd(scroller.current, setAtEnd);
    return follower.current?.stop;
  }, []);
  return { scroller, atEnd, goToEnd: () => follower.current?.goToEnd() };
}

interface Follower {
  goToEnd(): void;
  stop(): void;
}

function followEnd(element: HTMLElement, onChange: (follows: boolean) => void): Follower {
  let follows = true;
  /** The scroll bar is being dragged. */
  let held = false;
  let [top, resizedAt, steeredAt] = [0, 0, Number.NEGATIVE_INFINITY];
  const isRecent = (time: number): boolean => performance.now() - time < SETTLING_MS;

  const update = (): void => {
    const { scrollTop, scrollHeight, clientHeight } = element;
    const byPerson = held || isRecent(steeredAt) || !isRecent(resizedAt);
    const nearEnd = scrollHeight - scrollTop - clientHeight <= SLACK_PX;
    const wentUp = byPerson && scrollTop < top;
    follows = nearEnd || (follows && !wentUp);
    if (follows && !wentUp) element.scrollTop = scrollHeight;
    top = element.scrollTop;
    onChange(follows);
  };
  const resizes = new ResizeObserver(() => {
    resizedAt = performance.now();
    update();
  });
  for (const observed of [element, ...element.children]) resizes.observe(observed);

  const noteSteering = (): void => {
    steeredAt = performance.now();
  };
  const noteHolding = ({ type, target }: Event): void => {
    held = type === 'pointerdown' && target === element;
  };
  // A step that the person opens stays where it is.
  const noteOpening = ({ target }: Event): void => {
    if (target instanceof Element && target.closest('[aria-expanded]')) follows = false;
  };
  // A hidden scroller reports a scroll to 0, and none when it is back. The virtual list would go on drawing the top.
  const screenScroll = (event: Event) => element.clientHeight === 0 && event.stopImmediatePropagation();

  return {
    goToEnd() {
      [follows, top, steeredAt] = [true, 0, Number.NEGATIVE_INFINITY];
      update();
    },
    stop: stopAll([
      listen(element, ['scroll'], screenScroll, { capture: true }),
      listen(element, ['scroll'], update),
      listen(element, STEERING, noteSteering, { passive: true }),
      listen(window, ['pointerdown', 'pointerup'], noteHolding),
      listen(element, ['click'], noteOpening),
      () => resizes.disconnect(),
    ]),
  };
}
