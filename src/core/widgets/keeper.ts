import { type JsonObject, sameJson } from '../json.ts';
import type { Kernel } from '../kernel.ts';
import type { Notebook } from '../notebook/cell.ts';
import type { NotebookDocument } from '../notebook/document.ts';
import type { Listenable, Unsubscribe } from '../signal.ts';
import { type ShownWidget, savedWidgets, withWidgets } from './saved.ts';
import { modelShownBy, reach, type WidgetEvent, type WidgetModels, type WidgetState, withLinks } from './state.ts';

/** The widgets of one kernel process. */
type Live = WidgetModels & { readonly changed: Listenable<WidgetEvent> };
type KernelWithWidgets = Pick<Kernel, 'infoChanged' | 'cleared'> & { readonly widgets: Live | undefined };

/** A drag or a progress bar changes a widget many times a second. */
const PAUSE_MS = 1000;
/** How many widgets that no cell shows any more are held, for an undo to bring back. */
const MOST_RETIRED = 50;

function shownIn({ cells }: Notebook): ShownWidget[] {
  return cells.flatMap(({ id: cellId, outputs }) =>
    outputs.flatMap((output) => {
      const modelId = 'data' in output && modelShownBy(output.data);
      return modelId ? { cellId, modelId } : [];
    }),
  );
}

/** Keeps what the cells' widgets last showed in the notebook's metadata. It leaves a file alone until one of them changes. */
export class WidgetKeeper {
  readonly #document: NotebookDocument;
  #live: Live | undefined;
  #unfollow: Unsubscribe | undefined;
  /** The models from the file, and those that a kernel last had, under its own ids. */
  readonly #models = new Map<string, WidgetState>();
  readonly #fromKernel = new Set<string>();
  /** The widgets that are or were shown, the latest last. */
  #roots = new Set<string>();
  /** The notebook, as it was when its metadata was last right. */
  #settled: Notebook;
  /** The field of the metadata that `#models` has all of. */
  #taken: JsonObject[string];
  #hasNews = false;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(document: NotebookDocument, kernel: KernelWithWidgets) {
    this.#document = document;
    this.#settled = document.notebook;
    document.changed.on(({ author, after }) => {
      if (author.kind === 'disk') this.#settled = after;
    });
    kernel.infoChanged.on(() => this.#follow(kernel.widgets));
    kernel.cleared.on(() => this.#follow(undefined));
  }

  /** Brings the metadata up to date. Call it before a save, which any change to the cells leads to. */
  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const { notebook, metadata } = this.#document;
    if (!this.#hasNews && (notebook === this.#settled || (!metadata.widgets && this.#models.size === 0))) return;
    const [before, shown] = [shownIn(this.#settled), shownIn(notebook)];
    const idsOf = (widgets: ShownWidget[]) => widgets.map(({ modelId }) => modelId).sort();
    const isNewlyShown = !sameJson(idsOf(before), idsOf(shown));
    const hasNews =
      this.#hasNews && shown.some(({ modelId }) => this.#live?.models.has(modelId) || this.#fromKernel.has(modelId));
    this.#hasNews = false;
    if (isNewlyShown || hasNews) this.#write(before, shown);
    this.#settled = this.#document.notebook;
  }

  #follow(live: Live | undefined): void {
    if (live === this.#live) return;
    this.flush();
    this.#unfollow?.();
    this.#live = live;
    this.#unfollow = live?.changed.on(({ method, modelId }) => {
      if (method === 'custom') return;
      if (method === 'close') this.#models.delete(modelId);
      this.#hasNews = true;
      this.#timer ??= setTimeout(() => this.flush(), PAUSE_MS);
    });
  }

  #write(before: readonly ShownWidget[], shown: readonly ShownWidget[]): void {
    const { metadata } = this.#document;
    if (metadata.widgets !== this.#taken) {
      for (const [modelId, model] of savedWidgets(metadata).models) this.#models.set(modelId, model);
    }
    const rootIds = shown.map(({ modelId }) => modelId);
    for (const modelId of this.#live ? reach(this.#live, rootIds, new Set()) : []) {
      this.#models.set(modelId, this.#live?.models.get(modelId) as WidgetState);
      this.#fromKernel.add(modelId);
    }
    const widgets = withLinks(this.#models);
    const next = withWidgets(metadata, widgets, shown, (modelId) => this.#fromKernel.has(modelId));
    if (!sameJson(next, metadata)) this.#document.apply([{ kind: 'metadata', metadata: next }], { kind: 'kernel' });
    this.#taken = this.#document.metadata.widgets;

    const earlier = new Set([...this.#roots, ...before.map(({ modelId }) => modelId)]);
    for (const modelId of rootIds) earlier.delete(modelId);
    this.#roots = new Set([...[...earlier].slice(-MOST_RETIRED), ...rootIds]);
    const needed = new Set(reach(widgets, [...this.#roots], new Set()));
    for (const held of [this.#models, this.#fromKernel]) {
      for (const modelId of held.keys()) if (!needed.has(modelId)) held.delete(modelId);
    }
  }
}
