import { ArrowDown, ArrowRight, ArrowUp } from 'lucide-react';
import { memo, type ReactNode, useEffect, useRef } from 'react';
import { create } from 'zustand';
import { counted } from '../../../core/text.ts';
import { BANNERS_AT_ONCE, notebookOf, type PlacedCard } from '../../../ui/card/places.ts';
import { Visible } from '../../../ui/code/index.ts';
import { onDemand } from '../../../ui/lazy-module.tsx';
import { useCards } from '../../approvals/store.ts';
import { reveal } from '../../bridge.ts';
import { nameOf } from '../../files/paths.ts';
import { useNotebook } from '../state/notebook.ts';
import { findTab, useTabs } from '../state/tabs.ts';
import { isTyping } from '../state/typing.ts';
import './waiting.css';

const CardBanner = onDemand(async () => (await import('../../approvals/cards.tsx')).CardBanner);

type Whereabouts = 'above' | 'in view' | 'below';

/** By view and card, for the banners that are on the page. */
const useWhereabouts = create<Readonly<Record<string, Readonly<Record<string, Whereabouts | undefined>> | undefined>>>(
  () => ({}),
);

function noteWhereabouts(viewId: string, cardId: string, where: Whereabouts | undefined): void {
  useWhereabouts.setState((views) => ({ [viewId]: { ...views[viewId], [cardId]: where } }));
}

function whereaboutsOf(banner: Element): Whereabouts {
  const box = banner.getBoundingClientRect();
  const view = (banner.closest('.nb-list') as Element).getBoundingClientRect();
  if (box.bottom < view.top) return 'above';
  return box.top > view.bottom ? 'below' : 'in view';
}

/** Hundreds of cells may be waiting to be added at one place. Each gets its banner as those before it are answered. */
export function BannersUnder({
  cellId,
  banners,
}: {
  cellId: string | null;
  banners: readonly PlacedCard[];
}): ReactNode {
  const here = banners.filter(({ under }) => under === cellId);
  const more = here.length - BANNERS_AT_ONCE;
  return (
    <>
      {here.slice(0, BANNERS_AT_ONCE).map(({ card }) => (
        <PlacedBanner key={card.id} card={card} />
      ))}
      {more > 0 && <p className="nb-banner faint">And {counted(more, 'more request')}, waiting behind these.</p>}
    </>
  );
}

const PlacedBanner = memo(function PlacedBanner({ card }: Pick<PlacedCard, 'card'>): ReactNode {
  const viewId = useNotebook().id;
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const banner = element.current as HTMLElement;
    const root = banner.closest('.nb-list') as HTMLElement;
    const locate = () => banner.isConnected && noteWhereabouts(viewId, card.id, whereaboutsOf(banner));
    // A leap can carry a banner from below the view to above it, so the second observer watches all that is above.
    const observers = ['0px', '100000000px 0px 0px'].map(
      (rootMargin) => new IntersectionObserver(locate, { root, rootMargin }),
    );
    for (const observer of observers) observer.observe(banner);
    return () => {
      for (const observer of observers) observer.disconnect();
      noteWhereabouts(viewId, card.id, undefined);
    };
  }, [viewId, card.id]);
  return (
    <div ref={element} className="nb-banner" data-card-id={card.id}>
      <CardBanner card={card} />
    </div>
  );
});

/** Brings each banner into view once, unless the person is typing or has another one before their eyes. */
export function useRevealBanners(banners: readonly PlacedCard[]): void {
  const notebook = useNotebook();
  useEffect(() => {
    const { shownCards, state } = notebook;
    const cardId = banners.slice(0, BANNERS_AT_ONCE).find(({ card }) => !shownCards.has(card.id))?.card.id;
    const beingRead = (banner: HTMLElement): boolean => {
      const id = banner.dataset.cardId ?? '';
      return shownCards.has(id) && (state.scrollWish?.cardId === id || whereaboutsOf(banner) === 'in view');
    };
    if (!cardId || [...document.querySelectorAll<HTMLElement>('.nb-banner')].some(beingRead)) return;
    shownCards.add(cardId);
    // A second view is there to stay on something else.
    if (!isTyping() && findTab(notebook.path) === notebook) notebook.set({ scrollWish: { cardId } });
  }, [notebook, banners]);
}

/** A card about the kernel has no cell, so its banner stays above them all. */
export function KernelBanners(): ReactNode {
  const { path } = useNotebook();
  const cards = useCards(({ cards }) => cards);
  return cards
    .filter((card) => card.subject.kind === 'kernel' && notebookOf(card) === path)
    .map((card) => (
      <div key={card.id} className="nb-kernel-banner">
        <CardBanner card={card} />
      </div>
    ));
}

/** Leads to a banner that is off screen, or in another tab. */
export function BannerPointer(): ReactNode {
  const cards = useCards(({ cards }) => cards);
  const notebook = useNotebook();
  const { panes, front } = useTabs();
  const whereabouts = useWhereabouts((views) => views[notebook.id]) ?? {};
  const isElsewhere = (path?: string): boolean => path !== undefined && panes.every(({ shown }) => shown.path !== path);
  if (Object.values(whereabouts).includes('in view')) return null;
  const card =
    cards.find(({ id }) => whereabouts[id]) ??
    cards.find((each) => notebook === front && isElsewhere(notebookOf(each)));
  const notebookPath = card && notebookOf(card);
  if (!card || !notebookPath) return null;
  const side = whereabouts[card.id];
  const Arrow = side ? (side === 'above' ? ArrowUp : ArrowDown) : ArrowRight;
  return (
    <button
      type="button"
      className="nb-pointer row"
      data-side={side}
      onClick={() => reveal.emit({ notebookPath, cardId: card.id })}
    >
      <Arrow />
      <span className="truncate">
        <Visible text={`${card.agentName} is waiting ${side ?? `in ${nameOf(notebookPath)}`}`} />
      </span>
    </button>
  );
}
