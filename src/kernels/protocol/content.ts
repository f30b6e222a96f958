// Turns what kernels send into the core's types. Kernels differ in what they leave out, so nothing is assumed.

import { isJsonObject, type Json, type JsonObject, listOrEmpty, objectOrEmpty } from '../../core/json.ts';
import type { Completions, ExecutionEvent, ExecutionResult } from '../../core/kernel.ts';
import type { MimeBundle } from '../../core/notebook/output.ts';
import type { Evaluated } from '../../core/python/evaluator.ts';
import type { JupyterMessage } from './message.ts';

export const asText = (value: Json | undefined): string => (Array.isArray(value) ? value.join('') : `${value ?? ''}`);

const asNumber = (value: Json | undefined): number | null => (typeof value === 'number' ? value : null);

/** nbformat lets only JSON types hold anything but a string. */
function toBundle(data: Json | undefined): MimeBundle {
  const conform = (type: string, value: Json | undefined): Json | undefined => {
    if (/^application\/(.*\+)?json$/.test(type)) return value;
    return isJsonObject(value) ? JSON.stringify(value) : asText(value);
  };
  return Object.fromEntries(Object.entries(objectOrEmpty(data)).map(([type, value]) => [type, conform(type, value)]));
}

function toFailure(content: JsonObject): { ename: string; evalue: string; traceback: string[] } {
  const traceback = listOrEmpty(content.traceback).map(asText);
  return { ename: asText(content.ename), evalue: asText(content.evalue), traceback };
}

export function toEvent({ header, content }: Pick<JupyterMessage, 'header' | 'content'>): ExecutionEvent | undefined {
  const displayId = asText(objectOrEmpty(content.transient).display_id);
  const shown = () => ({ data: toBundle(content.data), metadata: objectOrEmpty(content.metadata) });
  const id = displayId ? { displayId } : {};
  const count = asNumber(content.execution_count);
  switch (header.msg_type) {
    case 'execute_input':
      return count === null ? undefined : { type: 'count', executionCount: count };
    case 'stream':
      return {
        type: 'output',
        output: { output_type: 'stream', name: asText(content.name), text: asText(content.text) },
      };
    case 'display_data':
      return { type: 'output', output: { output_type: 'display_data', ...shown() }, ...id };
    case 'execute_result':
      return { type: 'output', output: { output_type: 'execute_result', ...shown(), execution_count: count }, ...id };
    case 'error':
      return { type: 'output', output: { output_type: 'error', ...toFailure(content) } };
    case 'update_display_data':
      return { type: 'update', displayId, ...shown() };
    case 'clear_output':
      return { type: 'clear', wait: content.wait === true };
    default:
      return undefined;
  }
}

/** Help asked for with `name?` is meant for a pager. Code from `%load` is shown too, since a kernel may change no cell. */
function toPayloadEvent({ source, data, text }: JsonObject): ExecutionEvent[] {
  if (source !== 'page' && source !== 'set_next_input') return [];
  const bundle = toBundle(source === 'page' ? data : { 'text/plain': text });
  return [{ type: 'output', output: { output_type: 'display_data', data: bundle, metadata: {} } }];
}

/** What only the reply to a cell tells. `published` has the types of the messages that came before it. */
export function toReplyEvents(reply: JsonObject, published: ReadonlySet<string>): ExecutionEvent[] {
  const events = listOrEmpty(reply.payload).map(objectOrEmpty).flatMap(toPayloadEvent);
  const executionCount = asNumber(reply.execution_count);
  if (executionCount !== null && !published.has('execute_input')) events.push({ type: 'count', executionCount });
  if (reply.status === 'error' && !published.has('error')) {
    events.push({ type: 'output', output: { output_type: 'error', ...toFailure(reply) } });
  }
  return events;
}

/** As `exit()` does, and R's `quit()`. It is for the client to end the kernel. */
export function asksToExit(reply: JsonObject): boolean {
  return listOrEmpty(reply.payload)
    .map(objectOrEmpty)
    .some(({ source, keepkernel }) => source === 'ask_exit' && !keepkernel);
}

export function toResult(reply: JsonObject): ExecutionResult {
  if (reply.status === 'ok') return { status: 'ok' };
  if (reply.status === 'error') return { status: 'error', ...toFailure(reply) };
  return { status: 'aborted', reason: asText(reply.reason) || 'The kernel dropped the code before it ended.' };
}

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
