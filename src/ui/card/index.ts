import './card.css';

export { ApprovalCard } from './ApprovalCard.tsx';
export { Banner } from './Banner.tsx';
export { useCardGuard } from './guard.ts';
export { answerForKey } from './keys.ts';
export type { CardProps } from './props.ts';
export { SubjectView } from './SubjectView.tsx';
