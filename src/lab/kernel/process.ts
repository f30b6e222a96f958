import { CodeCell } from '@jupyterlab/cells';
import { type INotebookCellExecutor, runCell } from '@jupyterlab/notebook';
import { type Kernel, KernelMessage } from '@jupyterlab/services';
import type { JsonObject } from '../../core/json.ts';
import { type Callback, type ExecutionEvent, type ExecutionResult, runsCode } from '../../core/kernel.ts';
import { toEvent, toReplyEvents, toResult } from '../../core/kernel-messages.ts';
import type { CellStatus } from '../../core/running/types.ts';
import type { Signal } from '../../core/signal.ts';
import { DropWatch } from './drops.ts';
import { Evaluator, type Route } from './evaluator.ts';

const OUTPUT_TYPES = new Set(['stream', 'display_data', 'clear_output', 'error']);

type Callbacks = Readonly<Record<'callingBack' | 'calledBack', Signal<Callback>>>;

/** One life of a kernel, from a start to a restart. */
export class KernelProcess {
  readonly connection: Kernel.IKernelConnection;
  readonly evaluator: Evaluator;
  readonly #drops: DropWatch;
  readonly #callbacks: Callbacks;
  /** The ids of the requests that took cells to the kernel, until it is done with them. */
  readonly #cellRequests = new Set<string>();
  #latestCell: CodeCell['outputArea']['future'] | undefined;
  #latestPrompt: CellStatus['input'];

  constructor(connection: Kernel.IKernelConnection, route: Route, callbacks: Callbacks) {
    this.#callbacks = callbacks;
    this.connection = connection;
    this.#drops = new DropWatch(connection);
    this.evaluator = new Evaluator(connection, route, this.#drops);
    connection.iopubMessage.connect(this.#passOnOutput, this);
    connection.iopubMessage.connect(this.#noteOtherCode, this);
    connection.anyMessage.connect(this.#notePrompt, this);
  }

  get input(): CellStatus['input'] {
    return this.connection.hasPendingInput ? this.#latestPrompt : undefined;
  }

  get hasCells(): boolean {
    return this.#cellRequests.size > 0;
  }

  run(options: INotebookCellExecutor.IRunCellOptions): Promise<boolean> {
    const { cell } = options;
    const running = this.evaluator.sendAhead(() => runCell(options));
    if (cell instanceof CodeCell && cell.outputArea?.future) this.#follow(cell.outputArea.future);
    return running;
  }

  /** With no cell to show a prompt, `input()` fails. */
  async runWithoutCell(code: string, onEvent: (event: ExecutionEvent) => void): Promise<ExecutionResult> {
    const content = { code, allow_stdin: false, stop_on_error: false };
    const future = this.evaluator.sendAhead(() => this.connection.requestExecute(content));
    const published = new Set<string>();
    future.onIOPub = ({ header, content }) => {
      published.add(header.msg_type);
      const event = toEvent({ header, content: content as JsonObject });
      if (event) onEvent(event);
    };
    this.#follow(future);
    // JupyterLab gives up a request when its kernel ends.
    const reply = await future.done.then(
      ({ content }) => content as unknown as JsonObject,
      () => ({}),
    );
    for (const event of toReplyEvents(reply, published)) onEvent(event);
    return toResult(reply);
  }

  dispose(): void {
    this.connection.iopubMessage.disconnect(this.#passOnOutput, this);
    this.connection.iopubMessage.disconnect(this.#noteOtherCode, this);
    this.connection.anyMessage.disconnect(this.#notePrompt, this);
    this.#drops.dispose();
    this.evaluator.dispose();
  }

  #follow(future: CodeCell['outputArea']['future']): void {
    this.#latestCell = future;
    this.#cellRequests.add(future.msg.header.msg_id);
    this.#drops.add(future);
  }

  #notePrompt(_: unknown, { msg }: Kernel.IAnyMessageArgs): void {
    if (KernelMessage.isInputRequestMsg(msg)) this.#latestPrompt = msg.content;
  }

  /** All clients hear what the kernel is busy with: a widget's callback, a console's code, another page's cell. */
  #noteOtherCode(_: unknown, message: KernelMessage.IIOPubMessage): void {
    const { msg_id: cause = '', msg_type: type } = message.parent_header;
    if (!KernelMessage.isStatusMsg(message) || !runsCode(type) || this.evaluator.isCauseOf(message)) return;
    const isOver = message.content.execution_state === 'idle';
    const signal = this.#callbacks[isOver ? 'calledBack' : 'callingBack'];
    if (!this.#cellRequests.has(cause)) signal.emit({ byWidget: type === 'comm_msg' });
    else if (isOver) this.#cellRequests.delete(cause);
  }

  /** A kernel credits a thread's output to the latest request. Without the helper, that would have been the cell. */
  #passOnOutput(_: unknown, message: KernelMessage.IIOPubMessage): void {
    if (!OUTPUT_TYPES.has(message.header.msg_type)) return;
    if (this.evaluator.isCauseOf(message) || this.#drops.isCauseOf(message)) void this.#latestCell?.onIOPub(message);
  }
}
