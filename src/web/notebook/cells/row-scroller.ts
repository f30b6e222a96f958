import type { RefObject } from 'react';
import type { VirtualizerHandle } from 'virtua';
import { listen } from '../../../ui/listening.ts';

/** Room for the toolbar, which stands above its cell. */
const MARGIN = 16;
const SETTLING_FRAMES = 6;
/** An output's script may go on drawing for this long after its frame has loaded. */
const DRAWING_MS = 3000;
const PERSON_EVENTS = ['wheel', 'pointerdown', 'keydown'];

const isSpaceOnCell = ({ key, target }: KeyboardEvent): boolean =>
  key === ' ' && !(target as HTMLElement).isContentEditable;

/**
 * Scrolls to rows. The list's own `scrollToIndex` holds its target for as long as any row keeps changing size, so
 * while a cell printed, the person could not scroll away. This holds it for a few frames, and lets go at a touch.
 * After a leap it also waits for the outputs' frames there, which get their heights late.
 */
export class RowScroller {
  readonly #list: RefObject<VirtualizerHandle | null>;
  readonly #element: RefObject<HTMLElement | null>;
  #target: { readonly index: number; readonly past: number } | null = null;
  /** Since a row last changed its size. */
  #stillFrames = 0;

  constructor(list: RefObject<VirtualizerHandle | null>, element: RefObject<HTMLElement | null>) {
    this.#list = list;
    this.#element = element;
  }

  /** `onOwnScroll` hears of what may be the person's own scrolling. Returns a way to stop listening. */
  yieldToPerson(onOwnScroll: () => void): () => void {
    const letGo = (event: Event): void => {
      this.#target = null;
      if (!(event instanceof KeyboardEvent) || /^Page/.test(event.key) || isSpaceOnCell(event)) onOwnScroll();
    };
    return listen(this.#element.current as HTMLElement, PERSON_EVENTS, letGo, { capture: true, passive: true });
  }

  /** Puts the top of the view `past` pixels below the top of a row. */
  scrollTo(index: number, past: number): void {
    const target = { index, past };
    const list = this.#list.current;
    const isLeap = !!list && Math.abs(this.#measure(index).top + past) > list.viewportSize;
    const hold = (frames: number): void => {
      if (this.#target !== target) return;
      this.settle();
      if (frames > 0) requestAnimationFrame(() => hold(frames - 1));
      else if (isLeap) this.#waitForOutputs();
      else this.#target = null;
    };
    this.#target = target;
    hold(SETTLING_FRAMES);
  }

  #waitForOutputs(): void {
    const [target, element] = [this.#target, this.#element.current];
    let [until, top] = [0, element?.scrollTop];
    const check = (): void => {
      if (this.#target !== target || !element) return;
      if (element.querySelector('.nb-outputs [aria-busy=true]')) until = performance.now() + DRAWING_MS;
      // The wheel is not heard over a frame, so a move with no change of size is taken for the person's.
      const isMoved = element.scrollTop !== top && this.#stillFrames > SETTLING_FRAMES;
      top = element.scrollTop;
      this.#stillFrames++;
      if (isMoved || performance.now() > until) this.#target = null;
      else requestAnimationFrame(check);
    };
    check();
  }

  /** Rows that come into view trade an estimated size for their own, which moves the target. */
  settle(): void {
    this.#stillFrames = 0;
    const [target, list] = [this.#target, this.#list.current];
    if (target && list) this.#element.current?.scrollTo(0, list.getItemOffset(target.index) + target.past);
  }

  showAtTop(index: number): void {
    this.scrollTo(index, -MARGIN);
  }

  showRow(index: number): void {
    const { top, height, view } = this.#measure(index);
    const far = top > view * 1.5 || top + height < -view / 2;
    if (far) this.scrollTo(index, -view / 5);
    else if (top < MARGIN) this.showAtTop(index);
    else if (height > view / 2) {
      // A tall cell whose start shows well needs no move.
      if (top > view * 0.75) this.scrollTo(index, -view / 2);
    } else if (top + height > view) this.scrollTo(index, height - view);
  }

  /** Shows a part of a row with as much of what is above it as fits, or else the part's start. */
  showPart(index: number, part: Element): void {
    const { top, view } = this.#measure(index);
    const row = (part.closest('.nb-row') as Element).getBoundingClientRect();
    const box = part.getBoundingClientRect();
    const [start, end] = [box.top - row.top, box.bottom - row.top];
    // In view already, it is held there: an editor may have only just scrolled to it, past rows of unknown size.
    if (top + start >= 0 && top + end <= view) this.scrollTo(index, -top);
    else this.scrollTo(index, Math.min(start - MARGIN, Math.max(-view / 6, end + 3 * MARGIN - view)));
  }

  /** Scrolls down until `reach` pixels of a row show, but not so far that `keep` would leave the top of the view. */
  follow(index: number, reach: number, keep: Element): void {
    const list = this.#element.current as HTMLElement;
    const { top, height, view } = this.#measure(index);
    const room = keep.getBoundingClientRect().top - list.getBoundingClientRect().top - 3 * MARGIN;
    const distance = Math.min(top + Math.min(height, reach) - view, room);
    if (distance > 0) this.scrollTo(index, distance - top);
  }

  #measure(index: number): { top: number; height: number; view: number } {
    const list = this.#list.current as VirtualizerHandle;
    const top = list.getItemOffset(index) - (this.#element.current?.scrollTop ?? 0);
    return { top, height: list.getItemSize(index), view: list.viewportSize };
  }
}
