import { Pencil, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChatDetails } from '../../core/session/summary.ts';
import { IconButton } from '../../ui/controls/index.ts';
import { attempt } from '../attempt.ts';
import { focusMessageBox, returnToDraft } from './drafts.ts';
import { nameOfCell } from './mention.ts';

export function Queued({ sessionId, messages }: { sessionId: string; messages: ChatDetails['queued'] }): ReactNode {
  if (messages.length === 0) return null;
  const remove = (messageId: string): Promise<boolean> => attempt('chat.unqueue', { sessionId, messageId });
  const takeBack = async ({ id, text, mention }: ChatDetails['queued'][number]): Promise<void> => {
    if (await remove(id)) {
      const named = mention && { ...mention, name: await nameOfCell(mention.notebookPath, mention.cellId) };
      returnToDraft(sessionId, { text, mention: named });
    }
    focusMessageBox.emit();
  };
  return (
    <ul className="queued" aria-label="Queued">
      {messages.map((message) => (
        <li key={message.id} className="row">
          <span className="faint">Queued</span>
          <span className="truncate" title={message.text}>
            {message.text}
          </span>
          <IconButton small icon={Pencil} label="Take back to change" onClick={() => takeBack(message)} />
          <IconButton
            small
            icon={X}
            label="Remove from the queue"
            onClick={() => remove(message.id).then(() => focusMessageBox.emit())}
          />
        </li>
      ))}
    </ul>
  );
}
