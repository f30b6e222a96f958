import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '../../../core/text.ts';
import { foldSections } from '../actions/sections.ts';
import { indexIn } from '../state/contents.ts';
import { headingsIn } from '../state/headings.ts';
import { useNotebook, useNotebookState } from '../state/notebook.ts';
import { foldedUnder } from '../state/selection.ts';
import { stateWord } from '../state/state-word.ts';

/** In the gutter of a cell that has a heading. */
export function SectionToggle({ cellId }: { readonly cellId: string }): ReactNode {
  const notebook = useNotebook();
  const folded = useNotebookState((state) => foldedUnder(state, cellId) > 0);
  const hasHeading = useNotebookState(({ cells }) => {
    const cell = cells.get(cellId);
    return cell !== undefined && headingsIn(cell).length > 0;
  });
  if (!hasHeading) return null;
  return (
    <button
      type="button"
      className="nb-run nb-section-toggle"
      aria-label="Section"
      aria-expanded={!folded}
      title={folded ? 'Unfold the section' : 'Fold the section'}
      onClick={() => foldSections(notebook, [cellId], !folded)}
    >
      <ChevronRight className="chevron" />
    </button>
  );
}

/** Stands for the cells of a folded section, and says what in them needs a look. */
export function FoldedSection({ cellId }: { readonly cellId: string }): ReactNode {
  const notebook = useNotebook();
  const summary = useNotebookState((state) => {
    const count = foldedUnder(state, cellId);
    if (count === 0) return null;
    const first = indexIn(state.order, cellId) + 1;
    const states = state.order.slice(first, first + count).map((id) => stateWord(state.statuses.get(id)));
    const notes = ['running', 'failed', 'stopped', 'stale'].flatMap((word) => {
      const found = states.filter((each) => each === word).length;
      return found > 0 ? `${found} ${word}` : [];
    });
    return [`${counted(count, 'cell')} folded`, ...notes].join(' · ');
  });
  return (
    summary && (
      <button
        type="button"
        className="nb-folded nb-folded-section row small-print pale"
        onClick={() => foldSections(notebook, [cellId], false)}
      >
        {summary}
      </button>
    )
  );
}
