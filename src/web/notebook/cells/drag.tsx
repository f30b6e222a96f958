import type { DragEvent, HTMLAttributes, ReactNode } from 'react';
import { create } from 'zustand';
import { moveCellsUnder } from '../actions/cells.ts';
import type { Notebook } from '../state/notebook.ts';

const DRAG_TYPE = 'application/x-sayso-cells';

/** The cell that the dragged ones would land under: null for the top, and undefined with no drag. */
const useDrop = create<{ readonly under: string | null | undefined }>(() => ({ under: undefined }));

/** For the handle of a cell. It drags all the selected cells. */
export const dragHandlers: HTMLAttributes<HTMLElement> = {
  draggable: true,
  onDragStart({ dataTransfer, currentTarget }) {
    dataTransfer.setData(DRAG_TYPE, 'cells');
    dataTransfer.effectAllowed = 'move';
    dataTransfer.setDragImage(currentTarget.parentElement ?? currentTarget, 16, 16);
  },
  onDragEnd: () => useDrop.setState({ under: undefined }),
};

/** For the list. */
export function dropHandlers(notebook: Notebook): HTMLAttributes<HTMLElement> {
  const claim = (event: DragEvent): boolean => {
    if (!event.dataTransfer.types.includes(DRAG_TYPE)) return false;
    event.preventDefault();
    // Or an editor under the pointer would take it for text.
    event.stopPropagation();
    return true;
  };
  return {
    onDragOverCapture(event) {
      const row = (event.target as Element).closest<HTMLElement>('.nb-row');
      if (!claim(event) || !row) return;
      const { top, height } = row.getBoundingClientRect();
      const upper = event.clientY < top + height / 2 && !row.matches('.nb-end');
      useDrop.setState({ under: (upper ? row.dataset.above : row.dataset.under) ?? null });
    },
    onDropCapture(event) {
      const { under } = useDrop.getState();
      if (claim(event) && under !== undefined) moveCellsUnder(notebook, under);
      useDrop.setState({ under: undefined });
    },
  };
}

export function DropLine({ under }: { readonly under: string | null }): ReactNode {
  return useDrop((drop) => drop.under === under) && <div className="nb-drop-line" />;
}
