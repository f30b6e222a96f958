export { useAgentName } from '../chat/send.ts';
export { CardBanner } from './CardBanner.tsx';
export { useCards } from './store.ts';
