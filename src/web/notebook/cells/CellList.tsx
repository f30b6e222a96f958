// biome-ignore-all lint/a11y/noStaticElementInteractions: the list hears the keys of the cells inside it
import { type ReactElement, type ReactNode, useLayoutEffect, useMemo, useRef } from 'react';
import { type CustomItemComponentProps, Virtualizer, type VirtualizerHandle } from 'virtua';
import { BANNERS_AT_ONCE, placeCards } from '../../../ui/card/places.ts';
import { useCards } from '../../approvals/store.ts';
import { indexIn } from '../state/contents.ts';
import { usePastFirstFrame } from '../state/first-frame.ts';
import { useNotebook, useNotebookState } from '../state/notebook.ts';
import { BannersUnder, useRevealBanners } from '../waiting/Banners.tsx';
import { AddButtons, Gap } from './AddButtons.tsx';
import { Cell } from './Cell.tsx';
import { DropLine, dropHandlers } from './drag.tsx';
import { useListKeys } from './list-keys.ts';
import { END, TOP, useScrolling } from './scrolling.ts';
import './cells.css';

export function CellList(): ReactNode {
  const notebook = useNotebook();
  const order = useNotebookState((state) => state.order);
  const shown = useNotebookState((state) => state.shown);
  const active = useNotebookState((state) => state.active);
  const focusWish = useNotebookState((state) => state.focusWish && state.active === null);
  const cards = useCards((state) => state.cards);
  const { path } = notebook;
  const { banners, marks } = useMemo(() => placeCards(cards, path, order), [cards, path, order]);
  // A fold never hides a cell that a card is about.
  const cells = useMemo(() => {
    if (shown === order || banners.length === 0) return shown;
    const asked = new Set([...marks.keys(), ...banners.map(({ under }) => under)]);
    return order.filter((id) => asked.has(id) || indexIn(shown, id) !== -1);
  }, [order, shown, banners, marks]);
  const rows = useMemo(() => [TOP, ...cells, END], [cells]);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const scrollListeners = useScrolling(list, scroller, rows, banners);
  useRevealBanners(banners);

  useLayoutEffect(() => {
    if (!focusWish) return;
    notebook.set({ focusWish: false });
    scroller.current?.focus();
  }, [notebook, focusWish]);

  // These keep the keyboard, wherever the list is scrolled to.
  const kept = [active ?? TOP, ...banners.slice(0, BANNERS_AT_ONCE).map(({ under }) => under ?? TOP)].map((row) =>
    indexIn(rows, row),
  );

  const renderRow = (row: string): ReactElement => {
    const cellId = row === TOP ? null : row;
    const index = indexIn(order, cellId);
    return row === END ? (
      <div key={row} className="nb-row nb-end" data-under={order.at(-1)}>
        <AddButtons under={order.at(-1) ?? null} />
      </div>
    ) : (
      <div key={row} className="nb-row" data-above={order[index - 1]} data-under={cellId}>
        {cellId && <Cell cellId={cellId} number={index + 1} marks={marks.get(cellId)} />}
        <BannersUnder cellId={cellId} banners={banners} />
        <Gap under={cellId} />
        <DropLine under={cellId} />
      </div>
    );
  };

  return (
    <div ref={scroller} className="nb-list" tabIndex={-1} {...useListKeys()} {...dropHandlers(notebook)}>
      <Virtualizer
        item={Item}
        ref={list}
        data={rows}
        itemSize={90}
        bufferSize={usePastFirstFrame() ? 400 : 0}
        keepMounted={kept}
        {...scrollListeners}
      >
        {renderRow}
      </Virtualizer>
    </div>
  );
}

/** The list would hide a new row until it is measured, and a hidden editor can't take the very next keystroke. */
function Item({ style, index: _, ...rest }: CustomItemComponentProps): ReactNode {
  return <div className="nb-item" style={{ ...style, visibility: undefined }} {...rest} />;
}
