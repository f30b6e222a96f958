import { randomUUID } from 'node:crypto';
import type { JsonObject } from '../../core/json.ts';

export type Channel = 'shell' | 'control' | 'stdin' | 'iopub';

export interface Header extends JsonObject {
  readonly msg_id: string;
  readonly msg_type: string;
}

/** A message of the Jupyter protocol, in the shape that Jupyter Server puts on its WebSocket. */
export interface JupyterMessage {
  readonly channel: Channel;
  readonly header: Header;
  readonly parent_header: Partial<Header>;
  readonly metadata: JsonObject;
  readonly content: JsonObject;
  /** Only widgets' messages have them. */
  readonly buffers?: readonly Uint8Array[];
}

export const SESSION = randomUUID();
let sent = 0;

export function newMessage(channel: Channel, type: string, content: JsonObject, parent?: Header): JupyterMessage {
  const header = {
    msg_id: `${SESSION}_${sent++}`,
    msg_type: type,
    session: SESSION,
    username: 'sayso',
    date: new Date().toISOString(),
    version: '5.3',
  };
  return { channel, header, parent_header: parent ?? {}, metadata: {}, content };
}
