import { CodeCell } from '@jupyterlab/cells';
import { type INotebookCellExecutor, runCell } from '@jupyterlab/notebook';
import { type Kernel, KernelMessage } from '@jupyterlab/services';
import type { CellStatus } from '../../core/running/types.ts';
import { DropWatch } from './drops.ts';
import { Evaluator, type Route } from './evaluator.ts';

const OUTPUT_TYPES = new Set(['stream', 'display_data', 'clear_output', 'error']);

/** One life of a kernel, from a start to a restart. */
export class KernelProcess {
  readonly connection: Kernel.IKernelConnection;
  readonly evaluator: Evaluator;
  readonly #drops: DropWatch;
  #latestCell: CodeCell['outputArea']['future'] | undefined;
  #latestPrompt: CellStatus['input'];

  constructor(connection: Kernel.IKernelConnection, route: Route) {
    this.connection = connection;
    this.#drops = new DropWatch(connection);
    this.evaluator = new Evaluator(connection, route, this.#drops);
    connection.iopubMessage.connect(this.#passOnOutput, this);
    connection.anyMessage.connect(this.#notePrompt, this);
  }

  get input(): CellStatus['input'] {
    return this.connection.hasPendingInput ? this.#latestPrompt : undefined;
  }

  run(options: INotebookCellExecutor.IRunCellOptions): Promise<boolean> {
    const { cell } = options;
    const running = this.evaluator.sendAhead(() => runCell(options));
    if (cell instanceof CodeCell && cell.outputArea?.future) {
      this.#latestCell = cell.outputArea.future;
      this.#drops.add(this.#latestCell);
    }
    return running;
  }

  dispose(): void {
    this.connection.iopubMessage.disconnect(this.#passOnOutput, this);
    this.connection.anyMessage.disconnect(this.#notePrompt, this);
    this.#drops.dispose();
    this.evaluator.dispose();
  }

  #notePrompt(_: unknown, { msg }: Kernel.IAnyMessageArgs): void {
    if (KernelMessage.isInputRequestMsg(msg)) this.#latestPrompt = msg.content;
  }

  /** A kernel credits a thread's output to the latest request. Without the helper, that would have been the cell. */
  #passOnOutput(_: unknown, message: KernelMessage.IIOPubMessage): void {
    if (OUTPUT_TYPES.has(message.header.msg_type) && this.evaluator.isCauseOf(message))
      void this.#latestCell?.onIOPub(message);
  }
}
