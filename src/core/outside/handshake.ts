// How a Jupyter page and the relay each learn that the other knows their secret, without sending it:
//
//   1. The page fetches /knock/NONCE/KNOCK, with no cookies.
//   2. A relay that knows the secret replies with a nonce of its own and the ANSWER.
//   3. Only now the page opens a socket, at /page/TICKET. A socket can't be opened without the host's cookies, and
//      Jupyter's login may be among them, since cookies ignore ports.
//   4. The relay's first message has the WELCOME, which shows that the socket reached it too.
//
// Each proof covers the page's origin and the port, so it is no good from another site, or passed on from another port.

import { hmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, randomBytes, utf8ToBytes } from '@noble/hashes/utils.js';
import type { Credential } from './pairing-code.ts';

export const ANSWER_HEADER = 'Sayso-Answer';
/** A paired page with no relay knocks this often: at first, and later on, since a browser logs each as an error. */
export const KNOCK_MS = { first: 2000, later: 10_000 };

export interface Meeting extends Credential {
  readonly origin: string;
  readonly pageNonce: string;
  /** A knock has none yet. */
  readonly relayNonce?: string;
}

export function newNonce(): string {
  return bytesToHex(randomBytes(16));
}

/** `key` is never sent. Where the secret was a code's, both sides keep it as their secret from then on. */
export function proofOf(step: 'knock' | 'answer' | 'ticket' | 'welcome' | 'key', meeting: Meeting): string {
  const { secret, origin, port, pageNonce, relayNonce = '' } = meeting;
  const said = JSON.stringify(['sayso relay', step, origin, port, pageNonce, relayNonce]);
  return bytesToHex(hmac(sha256, utf8ToBytes(secret), utf8ToBytes(said)));
}
