import { CHART_MS } from '../../core/notebook/charts.ts';
import type { ChartToDraw, Focus, OpenPages } from '../../core/session/open-pages.ts';
import { Signal } from '../../core/signal.ts';
import type { Handlers } from '../../protocol/calls.ts';
import type { Page } from '../page.ts';

/** A page that is closed and not back in this time has closed its views. */
const RETURN_MS = 10_000;
/** A browser may take this long to start. */
const LAUNCH_MS = 60_000;
/** A page that takes longer to send its typing is taken to be asleep, until it next speaks. */
const TYPING_MS = 3000;
/** In characters. To send a page more than this would hold up all else that it waits for. */
const LARGEST_CHART = 20_000_000;

interface PageState {
  readonly page: Page;
  connected: boolean;
  asleep: boolean;
  views: readonly string[];
  front: string | null;
  readonly focus: Map<string, Focus | null>;
  /** By round, what to call once the page has sent its typing. */
  readonly collecting: Map<number, () => void>;
  /** The same for the charts that it is drawing. */
  readonly drawing: Map<number, (png: string | null) => void>;
}

type PageCalls = 'page.views' | 'page.focus' | 'page.typingSent' | 'page.chartDrawn';

/** Which pages are open, and what they show. */
export class ConnectedPages implements OpenPages {
  readonly arrived = new Signal();
  readonly lastViewClosed = new Signal<string>();
  readonly lastPageClosed = new Signal();
  /** The one that the person used last comes last. A page that has gone stays for a moment, in case it is back. */
  readonly #pages = new Set<PageState>();
  /** What to show in the next page, for want of one now. */
  readonly #toShow = new Set<string>();
  #expectedUntil = 0;
  #round = 0;

  get hasPage(): boolean {
    return this.#pages.size > 0 || Date.now() < this.#expectedUntil;
  }

  get frontPath(): string | null {
    return [...this.#pages].findLast(({ front }) => front !== null)?.front ?? [...this.#toShow].at(-1) ?? null;
  }

  get openPaths(): readonly string[] {
    return [...new Set([...this.#pages].flatMap(({ views }) => views))];
  }

  /** The browser has just been told to open a page. */
  expectPage(): void {
    this.#expectedUntil = Date.now() + LAUNCH_MS;
    setTimeout(
      () => this.#expectedUntil > 0 && this.#pages.size === 0 && this.lastPageClosed.emit(),
      LAUNCH_MS,
    ).unref();
  }

  focusIn(path: string): Focus | null {
    return (
      [...this.#pages].findLast(({ focus, views }) => focus.has(path) && views.includes(path))?.focus.get(path) ?? null
    );
  }

  show(path: string, { activate, focus }: { activate: boolean; focus?: Focus }): void {
    const connected = [...this.#pages].filter((state) => state.connected);
    const viewer = connected.findLast(({ views }) => views.includes(path));
    const state = viewer ?? connected.at(-1);
    if (!state) return void this.#toShow.add(path);
    if (activate) state.front = path;
    if (focus) state.focus.set(path, focus);
    if (activate || focus || !viewer) state.page.send('show', { path, activate, focus });
  }

  async collectTyping(path: string): Promise<void> {
    const round = this.#round++;
    const viewers = [...this.#pages].filter(
      ({ connected, asleep, views }) => connected && !asleep && views.includes(path),
    );
    await Promise.all(
      viewers.map(async (state) => {
        const timer = setTimeout(() => {
          state.asleep = true;
          state.collecting.get(round)?.();
        }, TYPING_MS);
        state.page.send('collect-typing', { round });
        await new Promise<void>((resolve) => state.collecting.set(round, resolve));
        state.collecting.delete(round);
        clearTimeout(timer);
      }),
    );
  }

  async drawChart(wanted: ChartToDraw): Promise<string | null> {
    const state = [...this.#pages].findLast(({ connected, asleep }) => connected && !asleep);
    if (!state || wanted.chart.source.length > LARGEST_CHART) return null;
    const round = this.#round++;
    const timer = setTimeout(() => state.drawing.get(round)?.(null), CHART_MS);
    const drawn = new Promise<string | null>((resolve) => state.drawing.set(round, resolve));
    state.page.send('draw-chart', { ...wanted, round });
    const png = await drawn;
    state.drawing.delete(round);
    clearTimeout(timer);
    return png;
  }

  /** `wasClosed` says, once the page has gone, whether it left or only lost its connection. */
  arrive(page: Page, wasClosed: () => boolean): Handlers<PageCalls> {
    const state: PageState = {
      page,
      connected: true,
      asleep: false,
      views: [],
      front: [...this.#toShow].at(-1) ?? null,
      focus: new Map(),
      collecting: new Map(),
      drawing: new Map(),
    };
    this.#pages.add(state);
    this.#expectedUntil = 0;
    for (const path of this.#toShow) page.send('show', { path, activate: false });
    this.#toShow.clear();
    this.arrived.emit();

    page.disconnected.on(() => {
      state.connected = false;
      for (const resolve of state.collecting.values()) resolve();
      for (const resolve of state.drawing.values()) resolve(null);
      setTimeout(() => this.#forget(state, wasClosed()), RETURN_MS).unref();
    });
    const used = (): void => {
      state.asleep = false;
      this.#pages.delete(state);
      this.#pages.add(state);
    };
    return {
      'page.views': ({ paths, front }) => {
        for (const old of this.#pages) if (!old.connected && old.page.id === page.id) this.#pages.delete(old);
        const before = state.views;
        Object.assign(state, { views: paths, front });
        used();
        this.#closeViews(before);
      },
      'page.focus': ({ path, focus }) => {
        state.focus.set(path, focus);
        used();
      },
      'page.typingSent': ({ round }) => {
        state.asleep = false;
        state.collecting.get(round)?.();
      },
      'page.chartDrawn': ({ round, png }) => state.drawing.get(round)?.(png),
    };
  }

  #forget(state: PageState, wasClosed: boolean): void {
    if (!this.#pages.delete(state) || !wasClosed) return;
    this.#closeViews(state.views);
    if (this.#pages.size === 0) this.lastPageClosed.emit();
  }

  #closeViews(paths: readonly string[]): void {
    for (const path of paths)
      if (![...this.#pages].some(({ views }) => views.includes(path))) this.lastViewClosed.emit(path);
  }
}
