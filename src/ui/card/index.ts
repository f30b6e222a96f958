import './card.css';
import './notes.css';

export { ApprovalCard } from './ApprovalCard.tsx';
export { useSentAmendments } from './amending.ts';
export { Banner } from './Banner.tsx';
export { AccessIcon, CellLink, FileLink, MarkNotes, StatusNotes } from './CellNotes.tsx';
export { keepDraftsOf, useDraft } from './drafts.ts';
export { useCardGuard } from './guard.ts';
export { answerForKey } from './keys.ts';
export type { CardProps } from './props.ts';
export { RunPromptDialog } from './RunPromptDialog.tsx';
export { SUBJECT_ICONS, SubjectView } from './SubjectView.tsx';
