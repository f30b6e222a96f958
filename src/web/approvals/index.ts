import { onDemand } from '../../ui/on-demand.tsx';

export { useAgentName } from '../chat/send.ts';
export { useCards } from './store.ts';

export const CardBanner = onDemand(async () => (await import('./CardBanner.tsx')).CardBanner);
