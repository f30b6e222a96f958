import type { Typist } from '../../core/notebook/authorship.ts';
import type { Page } from '../page.ts';
import type { FolderNotebook } from '../workspace/folder-notebook.ts';
import type { NotebookIdentity } from '../workspace/identity.ts';
import type { FolderWorkspace } from '../workspace/index.ts';
import type { Editors } from './editor.ts';
import { Feed } from './feed.ts';
import type { Views } from './views.ts';

export interface Shared {
  readonly workspace: FolderWorkspace;
  readonly editors: Editors;
  readonly views: Views;
}

/** The notebooks that one connection of a page watches. */
export class PageNotebooks implements Typist {
  readonly pageId: string;
  connected = true;
  readonly #page: Page;
  readonly #shared: Shared;
  readonly #feeds = new Map<string, Feed>();
  /** By the path as the page spelled it. */
  readonly #opening = new Map<string, Promise<FolderNotebook>>();
  /** Typing can be on its way to the old path while a notebook is renamed. */
  readonly #renamed = new Map<string, NotebookIdentity>();

  constructor(page: Page, shared: Shared) {
    this.pageId = page.id;
    this.#page = page;
    this.#shared = shared;
    const subscriptions = [
      shared.workspace.notices.on((text) => page.send('toast', { text })),
      shared.workspace.removed.on(({ path, to, staysOpen }) => {
        if (staysOpen) return;
        const notebook = this.#feeds.get(path)?.notebook;
        if (notebook && to) this.#renamed.set(path, notebook.identity);
        this.#stop(path);
        page.send('notebook-removed', { path, to });
      }),
    ];
    page.disconnected.on(() => {
      this.connected = false;
      for (const unsubscribe of subscriptions) unsubscribe();
      for (const path of this.#feeds.keys()) this.#stop(path);
    });
  }

  /** Does `work` at once for a notebook that the page watches, and otherwise in the order of the calls. */
  with<T>(path: string, work: (notebook: FolderNotebook) => T | Promise<T>): T | Promise<T> {
    const opening = this.#opening.get(path);
    if (opening) return opening.then(work);
    const notebook = this.#feeds.get(path)?.notebook ?? this.#renamedFrom(path);
    return notebook ? work(notebook) : this.#queueBehind(path, this.#shared.workspace.openForPerson(path)).then(work);
  }

  /** Has all further work on the notebook wait for `first`. */
  delay(path: string, first: Promise<unknown>): void {
    const both = Promise.all([this.with(path, (notebook) => notebook), first]);
    this.#queueBehind(
      path,
      both.then(([notebook]) => notebook),
    );
  }

  watch(path: string, around?: string): { path: string } | Promise<{ path: string }> {
    this.#renamed.delete(path);
    return this.with(path, (notebook) => {
      if (this.connected) (this.#feeds.get(notebook.path) ?? this.#start(notebook)).sendWhole(around);
      return { path: notebook.path };
    });
  }

  unwatch(path: string): void {
    const stop = (notebook: FolderNotebook): void => this.#stop(notebook.path);
    const opening = this.#opening.get(path);
    // The call that began the opening reports its failure.
    if (opening) opening.then(stop, () => {});
    else this.#stop(path);
  }

  feedOf({ path }: FolderNotebook): Feed | undefined {
    return this.#feeds.get(path);
  }

  #renamedFrom(path: string): FolderNotebook | undefined {
    const [{ workspace }, identity] = [this.#shared, this.#renamed.get(path)];
    return identity && (workspace.findOpen(path) ?? workspace.findOpen(identity.path));
  }

  #queueBehind(path: string, opening: Promise<FolderNotebook>): Promise<FolderNotebook> {
    const forget = () => this.#opening.get(path) === opening && this.#opening.delete(path);
    this.#opening.set(path, opening);
    opening.then(forget, forget);
    return opening;
  }

  #start(notebook: FolderNotebook): Feed {
    const feed = new Feed(notebook, this.#page, this.#shared.views);
    this.#feeds.set(notebook.path, feed);
    this.#shared.editors.of(notebook).feeds.add(feed);
    return feed;
  }

  #stop(path: string): void {
    const feed = this.#feeds.get(path);
    if (!feed) return;
    feed.stop();
    this.#feeds.delete(path);
    this.#shared.editors.of(feed.notebook).feeds.delete(feed);
  }
}
