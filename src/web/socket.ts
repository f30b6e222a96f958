// The page's socket. The build also makes this a script of its own, which signs in while the rest is still on its way,
// so it imports nothing large.

import { CLOSE_UNAUTHORIZED, type PageMessage, type ServerMessage } from '../protocol/events.ts';
import { obtainCredential, onCredentialChanged } from './credential.ts';
import { likelyNotebook } from './notebook/state/stored-tabs.ts';

const RETRY_MS = 500;
const PAGE_KEY = 'sayso.page';

/** A message, or what has become of the socket. */
export type News = ServerMessage | { readonly status: 'connecting' | 'lost' | 'unauthorized' };

const backlog: News[] = [];
let tell: (news: News) => void = (news) => backlog.push(news);
let socket: WebSocket | undefined;
let turnedAway = false;

// The id is in storage only between a page and its reload, because a duplicated tab gets a copy of the storage.
const pageId = sessionStorage.getItem(PAGE_KEY) ?? crypto.randomUUID();
sessionStorage.removeItem(PAGE_KEY);
addEventListener('pagehide', () => {
  sessionStorage.setItem(PAGE_KEY, pageId);
  send({ leaving: true });
});
// A link pasted into this tab, or opened in another, lets a page in that was turned away.
addEventListener('hashchange', tryAgain);
onCredentialChanged(tryAgain);
void open(likelyNotebook());

/** The listener first gets all that has come so far. */
export function followSocket(listener: (news: News) => void): void {
  tell = listener;
  for (const news of backlog.splice(0)) listener(news);
}

export function send(message: PageMessage | string): void {
  if (socket?.readyState === WebSocket.OPEN)
    socket.send(typeof message === 'string' ? message : JSON.stringify(message));
}

async function open(opening?: string): Promise<void> {
  const own = new WebSocket(`ws://${location.host}/socket`);
  socket = own;
  own.onmessage = ({ data }) => tell(JSON.parse(data));
  own.onclose = ({ code }) => (code === CLOSE_UNAUTHORIZED ? turnAway() : retry());
  const opened = new Promise((resolve) => own.addEventListener('open', resolve));
  try {
    // With none, the server turns the page away.
    const credential = (await obtainCredential()) ?? '';
    await opened;
    own.send(JSON.stringify({ credential, pageId, opening } satisfies PageMessage));
  } catch (error) {
    console.error(error);
    own.close();
  }
}

function retry(): void {
  tell({ status: 'lost' });
  // Not with a socket: after each one that fails, Firefox holds back the next for longer, up to a minute.
  setTimeout(() => fetch('/', { method: 'HEAD' }).then(() => open(), retry), RETRY_MS);
}

function turnAway(): void {
  turnedAway = true;
  tell({ status: 'unauthorized' });
}

function tryAgain(): void {
  if (!turnedAway) return;
  turnedAway = false;
  tell({ status: 'connecting' });
  void open();
}
