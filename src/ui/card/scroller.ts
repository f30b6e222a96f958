import { type RefObject, useLayoutEffect, useRef, useState } from 'react';
import { markMore } from '../controls/index.ts';

/** For the box that holds a card's code: starts it at the first changed line, and says whether there is more than fits. */
export function useSubjectScroller(): [RefObject<HTMLDivElement | null>, overflows: boolean] {
  const ref = useRef<HTMLDivElement>(null);
  const [overflows, setOverflows] = useState(false);
  useLayoutEffect(() => {
    const box = ref.current;
    if (!box) return;
    const change = box.querySelector('.excerpt')?.querySelector('ins, del');
    const depth = change ? change.getBoundingClientRect().top - box.getBoundingClientRect().top : 0;
    if (depth > box.clientHeight * 0.75) box.scrollTop = depth - box.clientHeight / 3;

    const observer = new ResizeObserver(() =>
      setOverflows((box.firstElementChild?.clientHeight ?? 0) > box.clientHeight + 1),
    );
    for (const observed of [box, ...box.children]) observer.observe(observed);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => markMore(ref.current), []);
  return [ref, overflows];
}
