import { type RefObject, useEffect, useLayoutEffect, useMemo, useRef } from 'react';
import type { VirtualizerHandle, VirtualizerProps } from 'virtua';
import type { PlacedCard } from '../../../ui/card/places.ts';
import { indexIn } from '../state/contents.ts';
import { type ScrollWish, useNotebook, useNotebookState } from '../state/notebook.ts';
import { RowScroller } from './row-scroller.ts';

/** The rows before and after the cells. No cell's id has a space. */
export const TOP = 'top row';
export const END = 'end row';

const NEXT_CELL_PIXELS = 100;

/** Meets the notebook's wishes to scroll, and otherwise keeps the view still. Returns the list's listeners. */
export function useScrolling(
  list: RefObject<VirtualizerHandle | null>,
  element: RefObject<HTMLElement | null>,
  rows: readonly string[],
  banners: readonly PlacedCard[],
): Pick<VirtualizerProps, 'onScroll' | 'onResize'> {
  const notebook = useNotebook();
  const wish = useNotebookState((state) => state.scrollWish);
  const scroller = useMemo(() => new RowScroller(list, element), [list, element]);
  const placeIndex = useRef(-1);
  useEffect(
    () =>
      scroller.yieldToPerson(() => {
        notebook.justRan = null;
      }),
    [notebook, scroller],
  );

  // The list knows rows by their index, so one that comes or goes above the view would shift all that is in it.
  useLayoutEffect(() => {
    const { place, state } = notebook;
    const index = place ? indexIn(rows, place.row) : -1;
    if (!place || index === -1 || index === placeIndex.current) return;
    const ownMove = placeIndex.current !== -1 && state.scrollWish !== null;
    placeIndex.current = index;
    if (!ownMove) scroller.scrollTo(index, place.past);
  }, [notebook, scroller, rows]);

  useEffect(() => {
    if (!wish) return;
    if (wish.cellId !== notebook.justRan?.active || wish.cardId) notebook.justRan = null;
    const banner = banners.find(({ card }) => card.id === wish.cardId);
    const index = indexIn(rows, banner ? (banner.under ?? TOP) : wish.cellId);
    // By the next frame the row has its size, unless the whole list is still hidden.
    let frame = requestAnimationFrame(function meet() {
      if (!list.current?.viewportSize) {
        frame = requestAnimationFrame(meet);
        return;
      }
      if (notebook.state.scrollWish !== wish) return;
      notebook.set({ scrollWish: null });
      if (index === -1) return;
      const part = element.current?.querySelector(partSelector(wish));
      if (part) scroller.showPart(index, part);
      else if (wish.to === 'top') scroller.showAtTop(index);
      else if (wish.to !== 'match') scroller.showRow(index);
    });
    return () => cancelAnimationFrame(frame);
  }, [notebook, list, element, scroller, rows, banners, wish]);

  const rememberPlace = (): void => {
    const offset = element.current?.scrollTop ?? 0;
    const index = list.current?.findItemIndex(offset) ?? 0;
    placeIndex.current = index;
    notebook.place = { row: rows[index] ?? TOP, past: offset - (list.current?.getItemOffset(index) ?? 0) };
  };
  // An output that arrives would otherwise go on below the edge, and push the cell with the keyboard after it.
  const followRun = (): void => {
    const { justRan, state } = notebook;
    if (justRan?.active !== state.active) notebook.justRan = null;
    else {
      const output = element.current?.querySelector(partSelector({ cellId: justRan.cellId, to: 'output' }));
      const reach = justRan.cellId === state.active ? Number.POSITIVE_INFINITY : NEXT_CELL_PIXELS;
      if (output && !state.scrollWish) scroller.follow(indexIn(rows, state.active), reach, output);
    }
  };
  return {
    onScroll: rememberPlace,
    onResize() {
      scroller.settle();
      followRun();
      rememberPlace();
    },
  };
}

function partSelector({ cardId = '', cellId = '', to }: ScrollWish): string {
  if (to === 'match') return '.nb-match-current';
  if (to === 'output') return `[data-cell-id="${CSS.escape(cellId)}"] .nb-output-area`;
  return `[data-card-id="${CSS.escape(cardId)}"]`;
}
