import type { Evaluated, Evaluation, Expressions } from '../../core/python/evaluator.ts';
import { type JupyterMessage, newMessage, SESSION } from './message.ts';

interface Riders {
  readonly busy: Evaluation[];
  readonly idle: Evaluation[];
}

/** Keeps messages and evaluations in order, and has those that are asked right before and after a cell ride with it. */
export class Outbox {
  readonly #send: (message: JupyterMessage) => void;
  readonly #outgoing: (JupyterMessage | Evaluation)[] = [];
  /** By the id of the request that took them. */
  readonly #riding = new Map<string, Riders>();

  constructor(send: (message: JupyterMessage) => void) {
    this.#send = send;
  }

  add(item: JupyterMessage | Evaluation): void {
    if (this.#outgoing.push(item) === 1) process.nextTick(() => this.#flush());
  }

  hearStatus({ parent_header: { msg_id: id = '' }, content }: JupyterMessage): void {
    const riders = this.#riding.get(id);
    if (!riders) return;
    const isOver = content.execution_state === 'idle';
    const outcomes = content.sayso as Evaluated[] | undefined;
    for (const [index, { settle }] of riders[isOver ? 'idle' : 'busy'].splice(0).entries()) settle(outcomes?.[index]);
    if (!isOver) return;
    this.#riding.delete(id);
    // Their status was lost with the connection.
    for (const { settle } of riders.busy) settle(undefined);
  }

  #flush(): void {
    const items = this.#outgoing.splice(0);
    const takeEvaluations = (): Evaluation[] => {
      const count = items.findIndex((item) => 'header' in item);
      return items.splice(0, count < 0 ? items.length : count) as Evaluation[];
    };
    while (items.length > 0) {
      const busy = takeEvaluations();
      const isCellNext = (items[0] as JupyterMessage | undefined)?.header.msg_type === 'execute_request';
      if (isCellNext) this.#sendWith(items.shift() as JupyterMessage, { busy, idle: takeEvaluations() });
      else if (busy.length === 0) this.#send(items.shift() as JupyterMessage);
      // With no cell to ride with, they get a request that costs the kernel little.
      else this.#sendWith(newMessage('shell', 'comm_info_request', { target_name: 'sayso' }), { busy, idle: [] });
    }
  }

  #sendWith(message: JupyterMessage, riders: Riders): void {
    const [busy = [], idle = []] = [riders.busy, riders.idle].map((each) => each.map(({ expression }) => expression));
    const sayso: Expressions = { client: SESSION, busy, idle };
    this.#riding.set(message.header.msg_id, riders);
    this.#send({ ...message, metadata: { sayso } });
  }
}
