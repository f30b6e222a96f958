import type { ReactNode } from 'react';
import type { Card } from '../../core/approval/card.ts';
import { Banner, useCardGuard } from '../../ui/card/index.ts';
import { useCardProps } from './store.ts';

export function CardBanner({ card }: { readonly card: Card }): ReactNode {
  const { ready } = useCardGuard(card);
  return <Banner {...useCardProps(card, ready)} />;
}
