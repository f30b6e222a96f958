import { Pencil, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChatDetails } from '../../core/session/summary.ts';
import { IconButton } from '../../ui/controls/index.ts';
import { attempt } from '../attempt.ts';
import { focusMessageBox, returnToDraft } from './drafts.ts';

export function Queued({ sessionId, messages }: { sessionId: string; messages: ChatDetails['queued'] }): ReactNode {
  if (messages.length === 0) return null;
  const remove = (messageId: string): Promise<boolean> => attempt('chat.unqueue', { sessionId, messageId });
  const takeBack = async (messageId: string, text: string): Promise<void> => {
    if (await remove(messageId)) returnToDraft(sessionId, text);
    focusMessageBox.emit();
  };
  return (
    <ul className="queued" aria-label="Queued">
      {messages.map(({ id, text }) => (
        <li key={id}>
          <span className="faint">Queued</span>
          <span className="truncate" title={text}>
            {text}
          </span>
          <IconButton small icon={Pencil} label="Take back to change" onClick={() => takeBack(id, text)} />
          <IconButton small icon={X} label="Remove from the queue" onClick={() => remove(id)} />
        </li>
      ))}
    </ul>
  );
}
