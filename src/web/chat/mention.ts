import { useState } from 'react';
import { asSaysoError } from '../../core/errors.ts';
import type { Mention } from '../../core/session/entries.ts';
import { selectionLeftOut, useFront } from '../bridge.ts';
import { call } from '../connection.ts';
import { useAnswer } from '../panels/use-answer.ts';
import { draftOf, editDraft, focusMessageBox, useDrafts } from './drafts.ts';

const UNNAMED = 'Selected cell';

interface Mentioning {
  readonly mention: Mention | undefined;
  /** Absent while no cell is selected. */
  readonly pointAtSelection: (() => void) | undefined;
  /** It has gone with a message, and isn't offered for the next. */
  dropMention(): void;
  leaveOut(): void;
}

/** Selected text goes with the message by itself; a whole cell does once the person points at it. */
export function useMention(sessionId: string | undefined): Mentioning {
  const pinned = useDrafts((drafts) => draftOf(sessionId, drafts).mention);
  const selection = useFront((front) => front.selection);
  const [dropped, setDropped] = useState<string>();
  const links = useAnswer('notebook.links', selection && { path: selection.notebookPath, cellId: selection.cellId });
  const name = (!links.waiting && links.value?.name) || UNNAMED;
  const selected = selection ? { ...selection, name } : undefined;
  const offered = selected?.selectedText && selected.selectedText !== dropped ? selected : undefined;
  return {
    mention: pinned ?? offered,
    pointAtSelection:
      selected &&
      (() => {
        editDraft(sessionId, { mention: { ...selected, selectedText: undefined } });
        focusMessageBox.emit();
      }),
    dropMention: () => {
      editDraft(sessionId, { mention: undefined });
      setDropped(selection?.selectedText);
    },
    leaveOut: () => {
      editDraft(sessionId, { mention: undefined });
      selectionLeftOut.emit();
    },
  };
}

/** A cell that the server doesn't have yet goes without a name. */
export function nameOfCell(path: string, cellId: string): Promise<string> {
  return call('notebook.links', { path, cellId }).then(
    ({ name }) => name,
    (error: unknown) => {
      if (asSaysoError(error).code !== 'CELL_NOT_FOUND') console.warn(`The cell ${cellId} goes without a name.`, error);
      return UNNAMED;
    },
  );
}
