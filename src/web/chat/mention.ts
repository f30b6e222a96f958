import { useState } from 'react';
import type { Mention } from '../../core/session/entries.ts';
import { useFront } from '../bridge.ts';
import { draftOf, editDraft, focusMessageBox, useDrafts } from './drafts.ts';

interface Mentioning {
  readonly mention: Mention | undefined;
  /** Absent while no cell is selected. */
  readonly pointAtSelection: (() => void) | undefined;
  dropMention(): void;
}

/** Selected text goes with the message by itself; a whole cell does once the person points at it. */
export function useMention(sessionId: string | undefined): Mentioning {
  const pinned = useDrafts((drafts) => draftOf(sessionId, drafts).mention);
  const selection = useFront((front) => front.selection);
  const [dropped, setDropped] = useState<string>();
  const selected = selection
    ? { ...selection, name: selection.selectedText ? 'Selection' : 'Selected cell' }
    : undefined;
  const offered = selected?.selectedText && selected.selectedText !== dropped ? selected : undefined;
  return {
    mention: pinned ?? offered,
    pointAtSelection:
      selected &&
      (() => {
        editDraft(sessionId, { mention: selected });
        focusMessageBox.emit();
      }),
    dropMention: () => {
      editDraft(sessionId, { mention: undefined });
      setDropped(selection?.selectedText);
    },
  };
}
