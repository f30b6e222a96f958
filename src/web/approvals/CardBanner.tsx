import type { ReactNode } from 'react';
import type { Card, ShownChange } from '../../core/approval/card.ts';
import { Banner, useCardGuard } from '../../ui/card/index.ts';
import { useCardProps } from './store.ts';

export function CardBanner({ card, change }: { readonly card: Card; readonly change?: ShownChange }): ReactNode {
  const { ready } = useCardGuard(card);
  return <Banner {...useCardProps(card, ready)} change={change} />;
}
