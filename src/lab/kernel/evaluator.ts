import { type Kernel, KernelMessage } from '@jupyterlab/services';
import { SaysoError } from '../../core/errors.ts';
import { newId } from '../../core/text.ts';
import type { DropWatch } from './drops.ts';
import source from './evaluator.py?raw';

/**
 * How expressions get to the kernel. ipykernel takes them in the metadata of any request, so those between two cells
 * go with the second, and cost no request of their own. A comm would not do there: its messages overtake a cell that
 * awaits. Other kernels, such as JupyterLite's, get a comm.
 */
export type Route = 'metadata' | 'comm';

type Request = { readonly page: string; readonly expressions: string[] };
type Answer = { readonly text?: string; readonly error?: string };

interface Question {
  readonly expression: string;
  settle(answer: Answer | undefined): void;
}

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
  readonly #unsent: Question[] = [];
  /** By the id of the message that took them. */
  readonly #sent = new Map<string, readonly Question[]>();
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
    const answer = (await this.#ask(expression)) ?? (await this.#ask(expression));
    if (typeof answer?.text === 'string') return answer.text;
    const cause = answer?.error ?? 'it gave no answer';
    throw new SaysoError('INTERNAL_ERROR', `The kernel could not evaluate an expression (${cause}).`);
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

  async #ask(expression: string): Promise<Answer | undefined> {
    if (this.#state === 'gone') return undefined;
    if (this.#state === 'closed') this.#open();
    if (this.#unsent.length === 0) queueMicrotask(() => this.#flush());
    return new Promise((settle) => this.#unsent.push({ expression, settle }));
  }

  #open(): void {
    this.#state = 'opening';
    const program = `${source}\nserve('${this.#id}', '${this.#route}')`;
    // A debugger steps over code with such a file name.
    const compiled = `__import__('builtins').compile(${JSON.stringify(program)}, '<frozen sayso>', 'exec')`;
    const code = `__import__('builtins').exec(${compiled}, {})`;
    const { msg } = this.#kernel.requestExecute({ code, silent: true, store_history: false, stop_on_error: false });
    this.#openingId = msg.header.msg_id;
    if (this.#route === 'comm') this.#post('comm_open', { data: {} });
  }

  #flush(): void {
    if (this.#unsent.length === 0) return;
    const future = this.#sendUnsent((sayso) =>
      this.#route === 'comm' ? this.#post('comm_msg', { data: sayso }) : this.#post('comm_info_request', {}, { sayso }),
    );
    this.#drops.add(future);
    future.done.catch(() => this.#settle(future.msg.header.msg_id));
  }

  #sendUnsent<Future extends Pick<Kernel.IShellFuture, 'msg'>>(send: (request: Request) => Future): Future {
    const future = send({ page: this.#id, expressions: this.#unsent.map(({ expression }) => expression) });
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
    if (KernelMessage.isCommMsgMsg(message) && message.content.comm_id === this.#id) {
      this.#state = 'open';
      this.#settle(cause, message.content.data.answers as Answer[]);
    } else if (KernelMessage.isStatusMsg(message) && message.content.execution_state === 'idle') this.#settle(cause);
  }

  #settle(messageId: string, answers?: readonly Answer[]): void {
    const questions = this.#sent.get(messageId);
    if (!questions) return;
    this.#sent.delete(messageId);
    // The opening itself may have been dropped.
    if (this.#state === 'opening') this.#state = 'closed';
    for (const [index, { settle }] of questions.entries()) settle(answers?.[index]);
  }
}
