import { type JsonObject, listOrEmpty, objectOrEmpty } from '../../core/json.ts';
import { toEvent } from '../../core/kernel-messages.ts';
import type { Output } from '../../core/notebook/output.ts';
import { type ListEvent, OutputList } from '../../core/running/output-list.ts';

export interface OutputWidgetHost {
  /** Gives the widget's views these outputs. */
  show(outputs: readonly Output[]): void;
  /** Gives them to the widget in the kernel, and resolves once it has them. */
  report(outputs: readonly Output[]): Promise<void>;
}

const REPORT_MS = 100;

/** Code can put anything in `outputs`, so each is read as leniently as a kernel's message. */
function toOutput(content: JsonObject): Output[] {
  const event = toEvent({ header: { msg_type: `${content.output_type}` }, content });
  return event?.type === 'output' ? [event.output] : [];
}

/**
 * The protocol leaves it to the client to fill an Output widget: the kernel only names the request whose outputs it
 * wants. Done here and not in a page, that happens once, however many tabs are open, and also with none.
 */
export class OutputWidget {
  readonly #host: OutputWidgetHost;
  readonly #list = new OutputList();
  #reporting = false;
  #unreported = false;

  constructor(host: OutputWidgetHost) {
    this.#host = host;
  }

  /** The kernel changed these attributes. */
  follow(state: JsonObject): void {
    if (state.outputs === undefined) return;
    this.#list.items = listOrEmpty(state.outputs).flatMap((output) => toOutput(objectOrEmpty(output)));
    // A report that is on its way would otherwise have the last word.
    this.#unreported = this.#reporting;
  }

  add(event: ListEvent): void {
    if (event.type === 'update' && !this.#list.shows(event.displayId)) return;
    this.#list.add(event);
    this.#host.show([...this.#list.items]);
    this.#unreported = true;
    this.#reportSoon();
  }

  /** One at a time, since a busy kernel would let them pile up. */
  #reportSoon(): void {
    if (this.#reporting || !this.#unreported) return;
    this.#reporting = true;
    setTimeout(async () => {
      this.#unreported = false;
      // It fails only when the kernel has ended.
      await this.#host.report([...this.#list.items]).catch(() => {});
      this.#reporting = false;
      this.#reportSoon();
    }, REPORT_MS).unref();
  }
}
