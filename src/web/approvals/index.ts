export { useAgentName } from '../sessions/store.ts';
export { CardBanner } from './CardBanner.tsx';
export { useCards } from './store.ts';
