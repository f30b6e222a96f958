import type { Unsubscribe } from '../../core/signal.ts';
import {
  modelsIn,
  openEvents,
  reach,
  type WidgetEvent,
  type WidgetMessage,
  withChange,
} from '../../core/widgets/state.ts';
import type { NotebookKernel } from '../../kernels/index.ts';
import type { LiveWidgets } from '../../kernels/widgets/live-widgets.ts';
import type { Page } from '../page.ts';

const BATCH_MS = 25;
/** Updates wait for a page that is behind, since they join. Other events don't, so only this many wait. */
const MOST_WAITING = 1000;

/** Keeps one view of one widget up to date. The view hears of, and can speak to, only the models that it shows. */
export class WidgetFeed {
  readonly #kernel: NotebookKernel;
  readonly #widgets: LiveWidgets;
  readonly #rootId: string;
  readonly #page: Page;
  readonly #viewId: string;
  readonly #known = new Set<string>();
  readonly #subscriptions: readonly Unsubscribe[];
  #waiting: WidgetEvent[] = [];
  /** By model, the place in `#waiting` of an update that a later one can join. */
  readonly #joinable = new Map<string, number>();
  #pauseMs = BATCH_MS;
  #timer: NodeJS.Timeout | undefined;

  constructor(kernel: NotebookKernel, widgets: LiveWidgets, rootId: string, page: Page, viewId: string) {
    this.#kernel = kernel;
    this.#widgets = widgets;
    this.#rootId = rootId;
    this.#page = page;
    this.#viewId = viewId;
    this.#subscriptions = [
      widgets.changed.on((event) => this.#follow(event)),
      kernel.cleared.on(() => {
        this.stop();
        page.send('widget', { viewId, events: [], gone: true });
      }),
    ];
  }

  start(): WidgetEvent[] {
    return this.#open([this.#rootId]);
  }

  async use(messageId: string, message: WidgetMessage): Promise<void> {
    if (!this.#known.has(message.modelId)) return;
    await this.#kernel.tellWidget({ message, messageId, rootId: this.#rootId });
    // The view sends its next change when this returns, and must have heard the echo by then.
    this.#flush();
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#known.clear();
    this.#waiting = [];
    for (const unsubscribe of this.#subscriptions) unsubscribe();
  }

  #open(modelIds: readonly string[]): WidgetEvent[] {
    const added = reach(this.#widgets, modelIds, this.#known);
    return [...openEvents(this.#widgets, added), ...added.flatMap((modelId) => this.#widgets.takeUnheard(modelId))];
  }

  #follow(event: WidgetEvent): void {
    const { modelId } = event;
    if (event.method === 'open') {
      if (this.#widgets.links.has(modelId)) this.#queue(this.#open([]));
      return;
    }
    if (!this.#known.has(modelId)) return;
    if ('state' in event) this.#queue(this.#open(modelsIn(event.state)));
    const place = this.#joinable.get(modelId) ?? -1;
    const earlier = this.#waiting[place];
    if (event.method === 'update' && earlier?.method === 'update') {
      this.#waiting[place] = { ...event, ...withChange(earlier, event) };
      return;
    }
    this.#queue([event]);
    if (event.method === 'update') this.#joinable.set(modelId, this.#waiting.length - 1);
  }

  #queue(events: readonly WidgetEvent[]): void {
    for (const event of events) {
      // Joining would carry a later update ahead of this.
      if (event.method !== 'update') this.#joinable.clear();
      this.#waiting.push(event);
      this.#timer ??= setTimeout(() => this.#flushUnlessBehind(), this.#pauseMs);
    }
  }

  #flushUnlessBehind(): void {
    if (this.#page.isBehind && this.#waiting.length < MOST_WAITING) this.#timer?.refresh();
    else this.#flush();
  }

  #flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#joinable.clear();
    if (this.#waiting.length === 0) return;
    const startedAt = performance.now();
    this.#page.send('widget', { viewId: this.#viewId, events: this.#waiting.splice(0) });
    // An Output widget's text travels whole each time, so the longer it grows, the less often it goes.
    this.#pauseMs = Math.max(BATCH_MS, 30 * (performance.now() - startedAt));
  }
}
