import { type Kernel, KernelMessage } from '@jupyterlab/services';
import {
  type Evaluated,
  type Evaluation,
  type Expressions,
  evaluatorInstaller,
  textOrThrow,
} from '../../core/python/evaluator.ts';
import { helperInstaller } from '../../core/python/helper.ts';
import { newId } from '../../core/text.ts';
import type { DropWatch } from './drops.ts';

/**
 * ipykernel takes expressions in the metadata of any request, so those between two cells go with the second. A comm
 * would not do there: its messages overtake a cell that awaits. Other kernels, such as JupyterLite's, get a comm.
 */
export type Route = 'metadata' | 'comm';

/**
 * Evaluates the helper's expressions in one kernel process, in order with its cells. Execute requests are no use for
 * that: JupyterLab counts each as a cell, and JupyterLite's kernel has no user expressions.
 */
export class Evaluator {
  readonly #kernel: Kernel.IKernelConnection;
  readonly #route: Route;
  readonly #drops: DropWatch;
  /** Names this page to the kernel. It is the comm's id, and the start of each of our messages' ids. */
  readonly #id = newId();
  /** They go with the next cell, or else once the code that is running now has ended. */
  readonly #unsent: Evaluation[] = [];
  /** By the id of the message that took them. */
  readonly #sent = new Map<string, readonly Evaluation[]>();
  #openingId = '';
  #state: 'closed' | 'opening' | 'open' | 'gone' = 'closed';

  constructor(kernel: Kernel.IKernelConnection, route: Route, drops: DropWatch) {
    this.#kernel = kernel;
    this.#route = route;
    this.#drops = drops;
    kernel.iopubMessage.connect(this.#onMessage, this);
    kernel.disposed.connect(this.dispose, this);
  }

  get hasAnswered(): boolean {
    return this.#state === 'open';
  }

  isCauseOf({ parent_header: parent }: KernelMessage.IMessage): boolean {
    return parent.msg_id === this.#openingId || (parent.msg_id?.startsWith(this.#id) ?? false);
  }

  async evaluate(expression: string): Promise<string> {
    // After an error in a cell, a kernel may drop all that waits. What is sent again goes in the same order.
    return textOrThrow((await this.#ask(expression)) ?? (await this.#ask(expression)));
  }

  /** Sees to it that the expressions so far are evaluated before the cell that `sendCell` sends. */
  sendAhead<T>(sendCell: () => T): T {
    if (this.#route === 'comm') this.#flush();
    if (this.#unsent.length === 0) return sendCell();
    // JupyterLab makes the cell's request, and has no other way to add to it.
    const kernel = this.#kernel;
    const { requestExecute } = kernel;
    kernel.requestExecute = (content, disposeOnDone, metadata) =>
      this.#sendUnsent((sayso) => requestExecute.call(kernel, content, disposeOnDone, { ...metadata, sayso }));
    try {
      return sendCell();
    } finally {
      kernel.requestExecute = requestExecute;
    }
  }

  /** The process has ended. What it left unanswered must not go to the next. */
  dispose(): void {
    this.#state = 'gone';
    this.#kernel.iopubMessage.disconnect(this.#onMessage, this);
    this.#kernel.disposed.disconnect(this.dispose, this);
    for (const { settle } of [...this.#sent.values(), this.#unsent.splice(0)].flat()) settle(undefined);
  }

  async #ask(expression: string): Promise<Evaluated | undefined> {
    if (this.#state === 'gone') return undefined;
    if (this.#unsent.length === 0) queueMicrotask(() => this.#flush());
    if (this.#state === 'closed') this.#open();
    return new Promise((settle) => this.#unsent.push({ expression, settle }));
  }

  #open(): void {
    this.#state = 'opening';
    const code = evaluatorInstaller(this.#id, this.#route === 'comm');
    const { msg } = this.#kernel.requestExecute({ code, silent: true, store_history: false, stop_on_error: false });
    this.#openingId = msg.header.msg_id;
    if (this.#route === 'comm') this.#post('comm_open', { data: {} });
    this.#unsent.unshift({ expression: helperInstaller(), settle() {} });
  }

  #flush(): void {
    if (this.#unsent.length === 0) return;
    const future = this.#sendUnsent((sayso) =>
      this.#route === 'comm'
        ? this.#post('comm_msg', { data: { sayso } })
        : this.#post('comm_info_request', {}, { sayso }),
    );
    this.#drops.add(future);
    future.done.catch(() => this.#settle(future.msg.header.msg_id));
  }

  #sendUnsent<Future extends Pick<Kernel.IShellFuture, 'msg'>>(send: (sayso: Expressions) => Future): Future {
    const future = send({ client: this.#id, busy: this.#unsent.map(({ expression }) => expression) });
    this.#sent.set(future.msg.header.msg_id, this.#unsent.splice(0));
    return future;
  }

  /** Not through `createComm`, whose messages may go to a subshell and so overtake the cells. */
  #post(msgType: 'comm_open' | 'comm_msg' | 'comm_info_request', fields: object, metadata = {}): Kernel.IShellFuture {
    const hasReply = msgType === 'comm_info_request';
    const message = KernelMessage.createMessage<KernelMessage.ICommInfoRequestMsg>({
      channel: 'shell',
      msgType: msgType as 'comm_info_request',
      msgId: `${this.#id}-${newId()}`,
      session: this.#kernel.clientId,
      content: { target_name: 'sayso', ...(!hasReply && { comm_id: this.#id }), ...fields },
      metadata,
    });
    return this.#kernel.sendShellMessage(message, hasReply);
  }

  /** A cell's own future is no guide: JupyterLab drops it when the cell is run again, and the kernel goes on. */
  #onMessage(_: unknown, message: KernelMessage.IIOPubMessage): void {
    const cause = message.parent_header.msg_id ?? '';
    const isOurComm = KernelMessage.isCommMsgMsg(message) && message.content.comm_id === this.#id;
    const { sayso: answers } = (isOurComm ? message.content.data : message.content) as { sayso?: Evaluated[] };
    if (answers && this.#sent.has(cause)) {
      this.#state = 'open';
      this.#settle(cause, answers);
    } else if (KernelMessage.isStatusMsg(message) && message.content.execution_state === 'idle') this.#settle(cause);
  }

  #settle(messageId: string, answers?: readonly Evaluated[]): void {
    const evaluations = this.#sent.get(messageId);
    if (!evaluations) return;
    this.#sent.delete(messageId);
    // The opening itself may have been dropped.
    if (this.#state === 'opening') this.#state = 'closed';
    for (const [index, { settle }] of evaluations.entries()) settle(answers?.[index]);
  }
}
