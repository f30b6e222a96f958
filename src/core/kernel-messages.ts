// Turns what kernels send about a cell into the core's types. Kernels differ in what they leave out, so nothing is assumed.

import { isJsonObject, type Json, type JsonObject, listOrEmpty, objectOrEmpty } from './json.ts';
import type { ExecutionEvent, ExecutionResult } from './kernel.ts';
import type { MimeBundle } from './notebook/output.ts';

export const asText = (value: Json | undefined): string => (Array.isArray(value) ? value.join('') : `${value ?? ''}`);

export const asNumber = (value: Json | undefined): number | null => (typeof value === 'number' ? value : null);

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

export function toEvent({
  header,
  content,
}: {
  header: { msg_type: string };
  content: JsonObject;
}): ExecutionEvent | undefined {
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
