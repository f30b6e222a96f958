import { SaysoError } from '../../core/errors.ts';
import type { JsonObject } from '../../core/json.ts';
import type { ExecutionEvent } from '../../core/kernel.ts';
import type { JupyterMessage } from './message.ts';

export type OnEvent = (event: ExecutionEvent) => void;

/** How many finished runs can still get output from a thread that they started. */
const REMEMBERED_RUNS = 1000;

/** A message to the kernel, until the kernel is through with it. */
export class KernelRequest {
  /** A question is over at its reply, and a widget's message at `idle`. A cell's output can come after its reply. */
  readonly endsAt: 'reply' | 'idle' | 'both';
  readonly onEvent: OnEvent | undefined;
  readonly reply: Promise<JsonObject>;
  /** The types of the messages that the kernel has published about it, but for its status. */
  readonly published = new Set<string>();
  /** The reply, as soon as it is here. */
  answer: JsonObject | undefined;
  interrupted = false;
  settle: (reply: JsonObject) => void = () => {};
  fail: (reason: string) => void = () => {};
  #busy = false;
  #idle = false;

  constructor(endsAt: KernelRequest['endsAt'], onEvent: OnEvent | undefined, forget: () => void) {
    this.endsAt = endsAt;
    this.onEvent = onEvent;
    this.reply = new Promise((resolve, reject) => {
      this.settle = (reply) => {
        forget();
        resolve(reply);
      };
      this.fail = (reason) => {
        forget();
        reject(new SaysoError('KERNEL_UNAVAILABLE', reason));
      };
    });
  }

  get hasBegun(): boolean {
    return this.#idle || this.published.size > 0;
  }

  hear({ channel, header, content }: JupyterMessage): void {
    if (channel === 'shell') this.answer = content;
    else if (header.msg_type !== 'status') this.published.add(header.msg_type);
    else if (content.execution_state === 'idle') this.#idle = true;
    else this.#busy = true;
    // While a cell awaits, ipykernel deals with a widget's message at once, and tells no status for it.
    this.#idle ||= this.endsAt === 'idle' && !this.#busy;
    const isOver = (this.answer || this.endsAt === 'idle') && (this.#idle || this.endsAt === 'reply');
    if (isOver) this.settle(this.answer ?? {});
  }
}

/** The requests to one kernel process, by the ids of their messages. */
export class KernelRequests {
  /** Why no more can be made. */
  endReason: string | undefined;
  readonly #waiting = new Map<string, KernelRequest>();
  readonly #listeners = new Map<string, OnEvent>();
  #latestRun: OnEvent | undefined;

  /** The oldest first. */
  get waiting(): KernelRequest[] {
    return [...this.#waiting.values()];
  }

  add(id: string, endsAt: KernelRequest['endsAt'], onEvent?: OnEvent): KernelRequest {
    const request = new KernelRequest(endsAt, onEvent, () => this.#waiting.delete(id));
    this.#waiting.set(id, request);
    if (this.endReason !== undefined) request.fail(this.endReason);
    if (onEvent) this.#listeners.set(id, onEvent);
    for (const oldest of this.#listeners.keys()) {
      if (this.#listeners.size <= REMEMBERED_RUNS || this.#waiting.has(oldest)) break;
      this.#listeners.delete(oldest);
    }
    return request;
  }

  find(id = ''): KernelRequest | undefined {
    return this.#waiting.get(id);
  }

  /** A kernel may credit a thread's output to whatever request came last, which need not be a cell. */
  listenerTo(id: string, { type }: ExecutionEvent): OnEvent | undefined {
    const listener = this.#listeners.get(id);
    if (type !== 'count') return listener ?? this.#latestRun;
    this.#latestRun = listener ?? this.#latestRun;
    return listener;
  }

  end(reason: string): void {
    this.endReason ??= reason;
    for (const { fail } of this.waiting) fail(reason);
  }
}
