// Refs that set `data-more-above` and `data-more-below`. Many systems draw no scroll bar, and a cut can look like an end.

import type { Unsubscribe } from '../../core/signal.ts';
import { listen, stopAll } from '../listening.ts';

/** For a box that scrolls. */
export function markMore(box: HTMLElement | null): Unsubscribe | undefined {
  if (!box) return undefined;
  const mark = (): void => {
    const below = box.scrollHeight - box.clientHeight - box.scrollTop;
    box.toggleAttribute('data-more-above', box.scrollTop > 1);
    box.toggleAttribute('data-more-below', below > Number.parseFloat(getComputedStyle(box).paddingBottom) + 1);
  };
  const [sizes, content] = [new ResizeObserver(mark), new MutationObserver(mark)];
  for (const observed of [box, ...box.children]) sizes.observe(observed);
  content.observe(box, { childList: true, characterData: true, subtree: true });
  return stopAll([listen(box, ['scroll'], mark), () => sizes.disconnect(), () => content.disconnect()]);
}

/** For an empty element that follows a sticky foot, which is marked while the end of what it closes is out of view. */
export function markMoreOnFoot(end: HTMLElement | null): Unsubscribe | undefined {
  if (!end) return undefined;
  const observer = new IntersectionObserver((entries) =>
    end.previousElementSibling?.toggleAttribute('data-more-below', !entries.at(-1)?.isIntersecting),
  );
  observer.observe(end);
  return () => observer.disconnect();
}
