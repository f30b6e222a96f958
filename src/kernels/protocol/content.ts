// The requests that run no cell, and their replies.

import { type JsonObject, listOrEmpty, objectOrEmpty } from '../../core/json.ts';
import type { Completions } from '../../core/kernel.ts';
import { asNumber, asText } from '../../core/kernel-messages.ts';
import type { Evaluated } from '../../core/python/evaluator.ts';

const TEXT_TYPE = 'text/x-sayso';

/** Leaves no history or count. */
export function silently(code: string, user_expressions: JsonObject = {}): JsonObject {
  return { code, user_expressions, silent: true, store_history: false, allow_stdin: false, stop_on_error: false };
}

/** A type of our own carries the text as it is, whatever the user has done to the way that strings print. */
export function toSilentRequest(expression: string): JsonObject {
  const bundle = `lambda **_: {'text/plain': '', '${TEXT_TYPE}': text}`;
  const value = `(lambda text: __import__('types').SimpleNamespace(_repr_mimebundle_=${bundle}))((${expression}\n))`;
  return silently('', { value });
}

export function fromSilentReply(reply: JsonObject): Evaluated {
  const { data, ename, evalue } =
    reply.status === 'ok' ? objectOrEmpty(objectOrEmpty(reply.user_expressions).value) : reply;
  const text = objectOrEmpty(data)[TEXT_TYPE];
  return typeof text === 'string' ? { text } : { error: ename ? `${ename}: ${evalue}` : 'it gave no text' };
}

/** The protocol counts code points where JavaScript counts UTF-16 units. */
export function atCursor(code: string, cursor: number): JsonObject {
  return { code, cursor_pos: [...code.slice(0, cursor)].length };
}

export function toCompletions(reply: JsonObject, code: string, cursor: number): Completions {
  const toUnits = (points: number | null) => (points === null ? cursor : [...code].slice(0, points).join('').length);
  const described = listOrEmpty(objectOrEmpty(reply.metadata)._jupyter_types_experimental).map(objectOrEmpty);
  const types = new Map(described.map(({ text, type }) => [text, asText(type)]));
  const matches = [...new Set(listOrEmpty(reply.matches).map(asText))].map((text) => {
    const type = types.get(text);
    return type && type !== '<unknown>' ? { text, type } : { text };
  });
  return { from: toUnits(asNumber(reply.cursor_start)), to: toUnits(asNumber(reply.cursor_end)), matches };
}

export function toHelp(reply: JsonObject): string | null {
  // R underlines as a typewriter did, by going back over each letter.
  return (reply.found === true && asText(objectOrEmpty(reply.data)['text/plain']).replace(/.[\b]/g, '')) || null;
}
