import './review.css';

export { noteAsked } from './asked.ts';
export { anchorOfFocus } from './begin.ts';
export { CellThreads } from './CellThreads.tsx';
export type { CommentedCell, Composing, ReviewHost } from './host.ts';
export { ThreadList } from './ThreadList.tsx';
