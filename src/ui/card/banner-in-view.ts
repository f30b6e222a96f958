import { type RefObject, useEffect, useRef } from 'react';
import { create } from 'zustand';

/** So much of a long banner has to show, in pixels, or else half of it. */
const ENOUGH = 240;
const THRESHOLDS = Array.from({ length: 51 }, (_, step) => step / 50);

/** The banners that the person can see, each with the id of its card. */
const useSeen = create<ReadonlyMap<Element, string>>(() => new Map());

export function useIsBannerInView(cardId: string): boolean {
  return useSeen((seen) => [...seen.values()].includes(cardId));
}

/** For the banner's element. */
export function useBannerWatch(cardId: string): RefObject<HTMLDivElement | null> {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const banner = ref.current as Element;
    const note = (isSeen: boolean): void => {
      const seen = new Map(useSeen.getState());
      if (isSeen === seen.delete(banner)) return;
      useSeen.setState(isSeen ? seen.set(banner, cardId) : seen, true);
    };
    const isEnough = ({ isIntersecting, intersectionRatio, intersectionRect }: IntersectionObserverEntry): boolean =>
      isIntersecting && (intersectionRatio >= 0.5 || intersectionRect.height >= ENOUGH);
    const observer = new IntersectionObserver((entries) => note(entries.slice(-1).every(isEnough)), {
      threshold: THRESHOLDS,
    });
    observer.observe(banner);
    return () => {
      observer.disconnect();
      note(false);
    };
  }, [cardId]);
  return ref;
}
