import { Bot, Check, RotateCcw, Trash2, UserRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { messageOf } from '../../core/errors.ts';
import type { ShownThread } from '../../core/review/shown.ts';
import type { Message } from '../../core/review/thread.ts';
import { counted } from '../../core/text.ts';
import { spellInvisible } from '../code/invisible.ts';
import { Confirm, IconButton } from '../controls/index.ts';
import { describeAge } from '../duration.ts';
import { About } from './About.tsx';
import { useAwaitedAgent } from './asked.ts';
import { CommentBox } from './CommentBox.tsx';
import type { CommentedCell, ReviewHost } from './host.ts';

interface ThreadCardProps {
  readonly host: ReviewHost;
  readonly thread: ShownThread;
  /** Absent where it has been deleted. */
  readonly cell: CommentedCell | undefined;
}

export function ThreadCard({ host, thread, cell }: ThreadCardProps): ReactNode {
  const { id: threadId, status, anchor, messages, outputChanged } = thread;
  const [isConfirming, setConfirming] = useState(false);
  const [failure, setFailure] = useState('');
  const awaited = useAwaitedAgent(thread);
  const act = (kind: 'resolve' | 'reopen' | 'delete') =>
    host.act({ kind, threadId }).then(host.refocus, (error) => setFailure(messageOf(error)));
  return (
    <fieldset className="comment stack" aria-label="Comment thread" data-status={status}>
      <About {...{ anchor, cell, outputChanged }} />
      {messages.map((message, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a file may give two messages one id
        <MessageView key={index} message={message} />
      ))}
      {awaited && (
        <p className="small-print" role="status">
          {spellInvisible(awaited)} hears of this at its next call. If it is idle, tell it to read the comments.
        </p>
      )}
      {status === 'open' && (
        <CommentBox
          draftKey={`${host.path} ${threadId}`}
          label="Reply"
          agentName={cell && !cell.isHidden ? host.agentName : undefined}
          send={(message, asks) => host.act({ kind: 'reply', threadId, message }, asks ? anchor : undefined)}
          onClose={host.refocus}
        />
      )}
      <div className="comment-actions row">
        {status === 'open' ? (
          <IconButton small icon={Check} label="Resolve" onClick={() => act('resolve')} />
        ) : (
          <IconButton small icon={RotateCcw} label="Reopen" onClick={() => act('reopen')} />
        )}
        <IconButton small icon={Trash2} label="Delete thread" onClick={() => setConfirming(true)} />
      </div>
      {failure && (
        <p className="form-problem" role="alert">
          {failure}
        </p>
      )}
      {isConfirming && (
        <Confirm
          danger
          title="Delete this thread?"
          description={`It has ${counted(messages.length, 'message')}, and can’t be brought back.`}
          label="Delete"
          act={() => act('delete')}
          onClose={() => setConfirming(false)}
        />
      )}
    </fieldset>
  );
}

function MessageView({ message: { author, createdAt, body } }: { readonly message: Message }): ReactNode {
  const isAgent = author.kind === 'agent';
  const Icon = isAgent ? Bot : UserRound;
  return (
    <div className="comment-message">
      <p className="comment-author row small-print">
        <Icon role="img" aria-label={isAgent ? 'Agent' : 'Person'} />
        {/* The file doesn't say which person, and may have been to a colleague. */}
        <b className="truncate">{spellInvisible(author.name ?? (isAgent ? 'Agent' : 'Reviewer'))}</b>
        {Date.parse(createdAt) > 0 && (
          <time dateTime={createdAt} title={new Date(createdAt).toLocaleString()}>
            {describeAge(createdAt)}
          </time>
        )}
      </p>
      <p className="comment-body" dir="auto">
        {body}
      </p>
    </div>
  );
}
