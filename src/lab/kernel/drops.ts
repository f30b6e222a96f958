import { type Kernel, KernelMessage } from '@jupyterlab/services';

type Future = Pick<Kernel.IShellFuture, 'done' | 'dispose'>;

/** How long an idle kernel may leave a request waiting before it is asked about it. */
const QUIET_MS = 250;

/**
 * After an error or an interrupt, JupyterLite drops the requests that wait, and says nothing of it. A kernel answers
 * in order, so the answer to a later request shows which those are. They end as cancelled.
 */
export class DropWatch {
  readonly #kernel: Kernel.IKernelConnection;
  readonly #waiting = new Set<Future>();
  #probeId: string | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(kernel: Kernel.IKernelConnection) {
    this.#kernel = kernel;
    kernel.anyMessage.connect(this.#onMessage, this);
  }

  add(future: Future): void {
    this.#waiting.add(future);
    const forget = (): boolean => this.#waiting.delete(future);
    future.done.then(forget, forget);
  }

  isCauseOf({ parent_header: parent }: KernelMessage.IMessage): boolean {
    return this.#probeId !== undefined && parent.msg_id === this.#probeId;
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#kernel.anyMessage.disconnect(this.#onMessage, this);
  }

  #onMessage(_: unknown, { msg: { header, content } }: Kernel.IAnyMessageArgs): void {
    if (header.msg_type === 'execute_reply' && 'status' in content && content.status === 'error') this.#probe();
    if (!('execution_state' in content)) return;
    clearTimeout(this.#timer);
    if (content.execution_state === 'idle') this.#timer = setTimeout(() => this.#probe(), QUIET_MS);
  }

  #probe(): void {
    const earlier = [...this.#waiting];
    if (earlier.length === 0) return;
    const message = KernelMessage.createMessage<KernelMessage.IInfoRequestMsg>({
      channel: 'shell',
      msgType: 'kernel_info_request',
      session: this.#kernel.clientId,
      content: {},
    });
    this.#probeId = message.header.msg_id;
    const cancelUnanswered = (): void => {
      for (const future of earlier) if (this.#waiting.has(future)) future.dispose();
    };
    // It fails only when the kernel has gone, and that cancels them all.
    this.#kernel.sendShellMessage(message, true).done.then(cancelUnanswered, () => {});
  }
}
