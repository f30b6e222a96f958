import type { Cell } from '@jupyterlab/cells';
import { type ReactNode, useEffect, useState } from 'react';
import { createPortal } from 'react-dom';
import { createSurface } from './root.tsx';

interface CellSlotProps {
  readonly cell: Cell;
  /** `between` the source and the outputs. */
  readonly place?: 'above' | 'between' | 'below';
  readonly children: ReactNode;
}

/**
 * Puts its children inside a cell's element, so that a windowed notebook measures, shows and hides them with the cell.
 * A cell that has never been in view has no content yet, and gets none from here either.
 */
export function CellSlot({ cell, place = 'below', children }: CellSlotProps): ReactNode {
  const [slot, setSlot] = useState<HTMLElement>();
  useEffect(() => {
    const element = createSurface('cell');
    // The notebook would take the keyboard back to the cell, or open its markdown.
    for (const type of ['mousedown', 'dblclick']) element.addEventListener(type, (event) => event.stopPropagation());
    let wanted = true;
    void cell.ready.then(() => {
      if (!wanted || cell.isDisposed) return;
      const outputs = place === 'between' ? cell.node.querySelector(':scope > .jp-Cell-outputWrapper') : null;
      cell.node.insertBefore(element, place === 'above' ? cell.node.firstChild : outputs);
      setSlot(element);
    });
    return () => {
      wanted = false;
      element.remove();
    };
  }, [cell, place]);
  return slot && createPortal(children, slot);
}
