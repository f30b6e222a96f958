import { type RefObject, useEffect, useLayoutEffect, useRef } from 'react';
import type { VirtualizerHandle } from 'virtua';
import { useNotebook, useNotebookState } from '../state/notebook.ts';
import type { BannerPlace } from '../waiting/places.ts';

/** The rows before and after the cells. No cell's id has a space. */
export const TOP = 'top row';
export const END = 'end row';

/** Meets the notebook's wishes to scroll, and otherwise keeps the view still. Returns the list's scroll listener. */
export function useScrolling(
  list: RefObject<VirtualizerHandle | null>,
  scroller: RefObject<HTMLElement | null>,
  rows: readonly string[],
  banners: readonly BannerPlace[],
): (offset: number) => void {
  const notebook = useNotebook();
  const wish = useNotebookState((state) => state.scrollWish);
  const placeIndex = useRef(-1);

  // The list knows rows by their index, so one that comes or goes above the view would shift all that is in it.
  useLayoutEffect(() => {
    const { place, state } = notebook;
    const index = place ? rows.indexOf(place.row) : -1;
    if (!place || index === -1 || index === placeIndex.current) return;
    const returning = placeIndex.current === -1;
    placeIndex.current = index;
    const ownMove = state.scrollWish || (state.active === place.row && !returning && !state.editing);
    if (!ownMove) list.current?.scrollToIndex(index, { offset: place.past });
  }, [notebook, list, rows]);

  useEffect(() => {
    if (!wish) return;
    const banner = banners.find(({ card }) => card.id === wish.cardId);
    const index = rows.indexOf(banner ? (banner.under ?? TOP) : (wish.cellId ?? ''));
    // By the next frame the row has its size.
    let frame = requestAnimationFrame(function meet() {
      const handle = list.current;
      if (!handle || notebook.state.scrollWish !== wish) return;
      if (handle.viewportSize === 0) {
        frame = requestAnimationFrame(meet);
        return;
      }
      notebook.set({ scrollWish: null });
      if (index === -1) return;
      const selector = banner
        ? `[data-card-id="${CSS.escape(banner.card.id)}"]`
        : `[data-cell-id="${CSS.escape(wish.cellId ?? '')}"] ${wish.to === 'match' ? '.nb-match-current' : '.nb-output-area'}`;
      const part = (banner || wish.to) && scroller.current?.querySelector(selector);
      if (wish.to === 'top') handle.scrollToIndex(index, { offset: -MARGIN });
      else if (part) showPart(handle, index, part);
      else if (wish.to !== 'match') showRow(handle, index);
    });
    return () => cancelAnimationFrame(frame);
  }, [notebook, list, scroller, rows, banners, wish]);

  return (offset) => {
    const index = list.current?.findItemIndex(offset) ?? 0;
    placeIndex.current = index;
    notebook.place = { row: rows[index] ?? TOP, past: offset - (list.current?.getItemOffset(index) ?? 0) };
  };
}

/** Room for the toolbar, which stands above its cell. */
const MARGIN = 16;

function showRow(list: VirtualizerHandle, index: number): void {
  const { scrollOffset, viewportSize } = list;
  const top = list.getItemOffset(index) - scrollOffset;
  const height = list.getItemSize(index);
  const far = top > viewportSize * 1.5 || top + height < -viewportSize / 2;
  if (far) list.scrollToIndex(index, { offset: -viewportSize / 5 });
  else if (top < MARGIN || height > viewportSize - MARGIN) {
    // A tall cell whose start shows well needs no move.
    if (top < MARGIN || top > viewportSize * 0.75) list.scrollToIndex(index, { offset: -MARGIN });
  } else if (top + height > viewportSize) list.scrollToIndex(index, { align: 'end' });
}

/** Shows a part of a row with as much of what is above it as fits, or else the part's start. */
function showPart(list: VirtualizerHandle, index: number, part: Element): void {
  const row = (part.closest('.nb-row') as Element).getBoundingClientRect();
  const { top, bottom } = part.getBoundingClientRect();
  const rowTop = list.getItemOffset(index) - list.scrollOffset;
  const [start, end] = [top - row.top, bottom - row.top];
  if (rowTop + start >= 0 && rowTop + end <= list.viewportSize) return;
  const withCell = Math.max(-list.viewportSize / 6, end + 3 * MARGIN - list.viewportSize);
  list.scrollToIndex(index, { offset: Math.min(start - MARGIN, withCell) });
}
