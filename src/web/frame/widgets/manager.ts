import '@fortawesome/fontawesome-free/css/fontawesome.min.css';
import '@fortawesome/fontawesome-free/css/v4-shims.min.css';
import '@lumino/widgets/style/index.css';
import '@jupyter-widgets/controls/css/widgets.css';
import './widgets.css';
import type { DOMWidgetModel, DOMWidgetView, WidgetModel, WidgetView } from '@jupyter-widgets/base';
import { ManagerBase } from '@jupyter-widgets/base-manager';
import { MessageLoop } from '@lumino/messaging';
import { Widget } from '@lumino/widgets';
import type { WidgetEvent } from '../../../core/widgets/state.ts';
import { isVersion7, modelFrom7 } from '../../../core/widgets/version-7.ts';
import { showFailure } from '../draw.ts';
import { standInForMathJax } from '../maths.ts';
import { Comm, withBuffers } from './comm.ts';
import { readInbox } from './inbox.ts';
import { whileEchoing } from './links.ts';
import { loadModule } from './modules.ts';

const LONGEST_HOLD_MS = 10_000;

/** Jupyter's own widget manager, with the page in place of a kernel. */
class Manager extends ManagerBase {
  /** Why a library could not be loaded. */
  readonly failures = new Set<string>();
  readonly #comms = new Map<string, Comm>();
  readonly #making: Promise<unknown>[] = [];
  #delivering: Promise<unknown> = firstView.promise;

  /** Models are made at once, as each may wait for others. The rest keeps its order. */
  receive(events: readonly WidgetEvent[]): void {
    for (const event of events) {
      if (event.method === 'open') this.#open(event);
      else this.#delivering = this.#delivering.then(() => this.#deliver(event)).catch(console.error);
    }
  }

  override create_view<View extends WidgetView>(model: WidgetModel, options?: object): Promise<View> {
    const view = super.create_view<View>(model, options);
    this.#making.push(view);
    return view;
  }

  /** A box doesn't give out the promises of its children's views. */
  async viewsMade(): Promise<void> {
    do {
      await Promise.allSettled(this.#making.splice(0));
      await new Promise((resolve) => setTimeout(resolve));
    } while (this.#making.length > 0);
  }

  #open(event: Extract<WidgetEvent, { method: 'open' }>): void {
    const comm = new Comm(event.modelId, event.state);
    this.#comms.set(event.modelId, comm);
    const given = withBuffers(event);
    const state = isVersion7(given) ? modelFrom7(given) : given;
    const [model_name, model_module, model_module_version] = [
      `${state._model_name}`,
      `${state._model_module}`,
      `${state._model_module_version}`,
    ];
    void this.new_model({ model_name, model_module, model_module_version, comm }, state);
  }

  async #deliver(event: Exclude<WidgetEvent, { method: 'open' }>): Promise<void> {
    const comm = this.#comms.get(event.modelId);
    if (!comm) return;
    await this.get_model(event.modelId);
    if (event.method === 'close') this.#comms.delete(event.modelId);
    await (event.method === 'echo' ? whileEchoing(() => comm.deliver(event)) : comm.deliver(event));
  }

  protected override async loadClass(
    name: string,
    module: string,
    version: string,
  ): Promise<typeof WidgetModel | typeof WidgetView> {
    const classes = await loadModule(module, version).catch((error: Error) => {
      this.failures.add(error.message);
      throw error;
    });
    if (!classes[name]) throw new Error(`${module} has no ${name}.`);
    return classes[name] as typeof WidgetModel;
  }

  protected override async _create_comm(): Promise<never> {
    throw new Error('Only the kernel can open a widget.');
  }

  protected override async _get_comm_info(): Promise<object> {
    return {};
  }
}

/** A custom message is meant for a view, so nothing is delivered before there is one. */
const firstView = Promise.withResolvers<void>();
// Unless the view itself waits for one.
setTimeout(firstView.resolve, LONGEST_HOLD_MS);
// The controls hand their labels to it.
standInForMathJax();
const manager = new Manager();
readInbox((events) => manager.receive(events));

const views = new Map<HTMLElement, DOMWidgetView>();

export async function drawWidget(element: HTMLElement, modelId: string): Promise<void> {
  for (const [host, view] of views) {
    if (host !== element && host.isConnected) continue;
    views.delete(host);
    view.remove();
  }
  try {
    const model = (await manager.get_model(modelId)) as DOMWidgetModel;
    if (model.get('error') === undefined || manager.failures.size === 0) {
      const view = await manager.create_view<DOMWidgetView>(model);
      views.set(element, view);
      if (element.isConnected) Widget.attach(view.luminoWidget, element);
      await manager.viewsMade();
    }
  } finally {
    firstView.resolve();
  }
  for (const reason of manager.failures) showFailure(element, reason);
  manager.failures.clear();
}

addEventListener('resize', () => {
  for (const view of views.values()) MessageLoop.postMessage(view.luminoWidget, Widget.ResizeMessage.UnknownSize);
});
