// What the person sends to a chat agent.

/** Each of its numbers is a share of the picture's width or height. */
export interface Box {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

/**
 * A part of a notebook. It is read as the message goes, through the eyes of an agent. With `threadId`, the message was
 * written in that comment thread.
 */
export type Reference = {
  readonly name: string;
  readonly notebookPath: string;
  readonly key?: string;
} & (
  | { readonly kind: 'cell'; readonly cellId: string; readonly selectedText?: string; readonly threadId?: string }
  /** Where a new cell is wanted: under that cell, or at the top. */
  | { readonly kind: 'place'; readonly cellId: string | null }
  | { readonly kind: 'variable' }
  | { readonly kind: 'notebook' }
);

/** It goes as it was when it was attached. */
export type Snapshot = { readonly name: string; readonly key: string } & (
  | { readonly kind: 'file' }
  | { readonly kind: 'quote' }
  | { readonly kind: 'image'; readonly box?: Box }
  | { readonly kind: 'plot'; readonly notebookPath: string; readonly cellId: string; readonly box?: Box }
);

/** `key` leads to its content, which is stored apart. A reference has one once it has been sent. */
export type Attachment = Reference | Snapshot;

/** Where the person was when they sent a message. */
export interface Whereabouts {
  readonly notebookPath: string | null;
  readonly cellId?: string;
}

export interface Message {
  readonly text: string;
  readonly attachments?: readonly Attachment[];
  /** Without it, the agent hears neither where they are nor what they have changed. */
  readonly whereabouts?: Whereabouts;
  /** It joins the turn that is going, at the agent's next step. */
  readonly steers?: boolean;
}

export function isReference(attachment: Attachment): attachment is Reference {
  return ['cell', 'place', 'variable', 'notebook'].includes(attachment.kind);
}

export function isPicture(attachment: Attachment): attachment is Extract<Snapshot, { kind: 'image' | 'plot' }> {
  return attachment.kind === 'image' || attachment.kind === 'plot';
}

/** For "/compact", what the summary should keep, which may be nothing. Undefined for any other message. */
export function compactFocus({ text, attachments }: Message): string | undefined {
  return attachments?.length ? undefined : /^\/compact(?:\s+|$)(.*)$/is.exec(text.trim())?.[1];
}
