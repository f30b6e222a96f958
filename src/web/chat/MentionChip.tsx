import { AtSign, TextSelect } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Mention } from '../../core/session/entries.ts';
import { Visible } from '../../ui/code/index.ts';
import { reveal } from '../bridge.ts';

/** Leads to the cell that a message is about. */
export function MentionChip({ mention }: { readonly mention: Mention }): ReactNode {
  const { notebookPath, cellId, name, selectedText } = mention;
  return (
    <button
      type="button"
      className="mention row pale"
      title={selectedText}
      onClick={() => reveal.emit({ notebookPath, cellId })}
    >
      {selectedText ? <TextSelect /> : <AtSign />}
      <span className="truncate">
        <Visible text={name} />
        {selectedText && <code> {selectedText.slice(0, 80)}</code>}
      </span>
    </button>
  );
}
