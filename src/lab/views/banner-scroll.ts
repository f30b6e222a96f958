import type { NotebookPanel } from '@jupyterlab/notebook';
import type { Card } from '../../core/approval/card.ts';
import { notebookOf, placeCards, warnedCellOf } from '../../ui/card/places.ts';
import type { Host } from '../host.ts';
import { viewsOf } from '../jupyter.ts';
import { scrollToCell } from '../workspace/lab-page.ts';

/** Brings the card's notebook to the front, and scrolls to its banner. */
export function showBanner({ jupyter, pages }: Host, card: Card): void {
  const path = notebookOf(card) ?? '';
  const [view] = viewsOf(jupyter, path);
  const cellId = warnedCellOf(card);
  pages.show(path, { activate: true, focus: cellId ? { cellId } : undefined });
  if (view) void scrollToBanner(view, card);
}

export async function scrollToBanner(view: NotebookPanel, card: Card): Promise<void> {
  const order = view.content.widgets.map(({ model }) => model.id);
  const [place] = placeCards([card], view.context.path, order).banners;
  if (!place) return;
  await scrollToCell(view, place.under ?? order[0] ?? '');
  // The banner comes with the next frame after its cell, and a windowed notebook measures it in the one after that.
  for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);
  view.node.querySelector(`[data-card-id="${card.id}"]`)?.scrollIntoView({ block: 'nearest' });
}
