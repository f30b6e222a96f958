import { type RefObject, useLayoutEffect, useRef, useState } from 'react';

/** Nearer to the end than this counts as being there. */
const SLACK_PX = 24;

interface Following {
  readonly scroller: RefObject<HTMLDivElement | null>;
  readonly atEnd: boolean;
  goToEnd(): void;
}

/** Keeps a scroller at its end as its content grows, but only while the person has left it there. */
export function useFollowEnd(): Following {
  const scroller = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  const [atEnd, setAtEnd] = useState(true);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    let [top, height] = [0, 0];
    const look = (): void => {
      const { scrollTop, scrollHeight, clientHeight } = element;
      // When rows turn out shorter than was guessed, the position falls with the height. That is not the person.
      const wentUp = scrollTop < top - Math.max(0, height - scrollHeight) - 1;
      if (scrollHeight - scrollTop - clientHeight <= SLACK_PX) follows.current = true;
      else if (wentUp) follows.current = false;
      [top, height] = [scrollTop, scrollHeight];
      setAtEnd(follows.current);
    };
    const resizes = new ResizeObserver(() => {
      look();
      if (follows.current) element.scrollTop = element.scrollHeight;
      top = element.scrollTop;
    });
    // A step that the person opens stays where it is.
    const hold = ({ target }: MouseEvent): void => {
      if (target instanceof Element && target.closest('[aria-expanded]')) follows.current = false;
    };
    for (const observed of [element, ...element.children]) resizes.observe(observed);
    element.addEventListener('scroll', look);
    element.addEventListener('click', hold);
    return () => {
      resizes.disconnect();
      element.removeEventListener('scroll', look);
      element.removeEventListener('click', hold);
    };
  }, []);

  const goToEnd = (): void => {
    follows.current = true;
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  };
  return { scroller, atEnd, goToEnd };
}
