import type { INotebookModel, NotebookPanel } from '@jupyterlab/notebook';
import { notebookNotFound } from '../../core/errors.ts';
import type { JsonObject } from '../../core/json.ts';
import { notebookAccess } from '../../core/notebook/access.ts';
import { invalidPath, isWithin, pathExists, withExtension } from '../../core/paths.ts';
import type { Parse } from '../../core/python/analysis/syntax.ts';
import { isRememberedHidden } from '../../core/record/levels.ts';
import { forgetRecord } from '../../core/record/notebook-record.ts';
import { Signal } from '../../core/signal.ts';
import {
  type Listing,
  type ListOptions,
  listVisible,
  type Removal,
  type Workspace,
  type WorkspaceEntry,
} from '../../core/workspace.ts';
import { type Jupyter, keepInBackground, onEachView, viewsOf } from '../jupyter.ts';
import { startOnFirstRun } from '../kernel/unstarted.ts';
import { LabNotebook } from '../notebook/notebook.ts';
import { loadPythonParser } from '../notebook/parser.ts';
import { carryRecords, keepOverwritten } from './contents.ts';
import { confine, Files } from './files.ts';
import { followFiles } from './read-files.ts';
import { browserRecords } from './record-store.ts';

type NotebookContext = NotebookPanel['context'];

/** The notebooks that have a view, and the files around them. To open a notebook is to give it a view. */
export class LabWorkspace implements Workspace {
  readonly name: string;
  readonly opened = new Signal<LabNotebook>();
  readonly removed = new Signal<Removal>();
  readonly #jupyter: Jupyter;
  readonly #files: Files;
  readonly #opening = new WeakMap<INotebookModel, Promise<LabNotebook>>();
  readonly #open = new Set<LabNotebook>();
  #parser: Promise<Parse> | undefined;

  constructor(jupyter: Jupyter) {
    const { app } = jupyter;
    this.name = app.name;
    this.#jupyter = jupyter;
    this.#files = new Files(app.serviceManager.contents);
    onEachView(jupyter, ({ context }) =>
      this.#notebookOf(context).catch((error: unknown) => {
        if (!context.isDisposed) console.error(`Sayso can't follow ${context.path}.`, error);
      }),
    );
    carryRecords(jupyter);
    followFiles(jupyter, this.#open);
    keepOverwritten(jupyter, this.#files);
    app.serviceManager.contents.fileChanged.connect((_, { type, oldValue }) => {
      const within = ({ path }: LabNotebook): boolean => isWithin(path, String(oldValue?.path));
      if (type === 'delete')
        for (const notebook of [...this.#open].filter(within))
          this.removed.emit({ path: notebook.path, hidden: isHidden(notebook) });
    });
  }

  find(path: string): LabNotebook | undefined {
    return [...this.#open].find((notebook) => notebook.path === path);
  }

  /** Undefined for a notebook that Sayso has no part in. Why not is logged as its view opens. */
  async ofModel(model: INotebookModel): Promise<LabNotebook | undefined> {
    return this.#opening.get(model)?.catch(() => undefined);
  }

  async open(given: string): Promise<LabNotebook> {
    const path = confine(given);
    const { context } = viewsOf(this.#jupyter, path)[0] ?? (await this.#addView(path));
    const notebook = await this.#notebookOf(context);
    notebook.mirror.readOutputs();
    return notebook;
  }

  isKnownHidden(path: string): boolean {
    return isRememberedHidden(browserRecords, confine(path));
  }

  async list(directory: string, { recursive, limit }: ListOptions): Promise<Listing> {
    return listVisible(this.#files.walk(confine(directory), recursive), limit, (entry) => this.#isHidden(entry));
  }

  async checkNew(given: string): Promise<string> {
    const path = confine(withExtension(given));
    this.#checkHasTabs(path);
    if (await this.#files.find(path)) throw pathExists(path);
    return path;
  }

  async create(given: string, kernelName?: string): Promise<LabNotebook> {
    const path = await this.checkNew(given);
    await this.#files.writeNotebook(path, await this.#metadataForNew(kernelName));
    forgetRecord(browserRecords, path);
    return this.open(path);
  }

  async #addView(path: string): Promise<{ context: NotebookContext }> {
    await this.#files.checkNotebook(path);
    this.#checkHasTabs(path);
    const view = this.#jupyter.documents.openOrReveal(path, 'Notebook', undefined, { activate: false });
    if (!view) throw notebookNotFound(path);
    startOnFirstRun(view.context.sessionContext);
    keepInBackground(this.#jupyter, view as NotebookPanel);
    return view as NotebookPanel;
  }

  #checkHasTabs(path: string): void {
    if (!this.#jupyter.hasTabs) throw invalidPath(path, 'is not the notebook of this page, which can show no other');
  }

  #notebookOf(context: NotebookContext): Promise<LabNotebook> {
    const opening = this.#opening.get(context.model) ?? this.#attach(context);
    this.#opening.set(context.model, opening);
    return opening;
  }

  async #attach(context: NotebookContext): Promise<LabNotebook> {
    this.#parser ??= loadPythonParser();
    const closed = new Promise<void>((resolve) => context.disposed.connect(() => resolve()));
    const [parse] = await Promise.all([this.#parser, Promise.race([context.ready, closed])]);
    if (context.isDisposed) throw notebookNotFound(context.path);

    const notebook = new LabNotebook(this.#jupyter, context, parse);
    this.#open.add(notebook);
    context.disposed.connect(() => this.#open.delete(notebook));
    let { path } = context;
    context.pathChanged.connect((_, to) => {
      if (to !== path) this.removed.emit({ path, to, hidden: isHidden(notebook) });
      path = to;
    });
    this.opened.emit(notebook);
    return notebook;
  }

  async #isHidden(entry: WorkspaceEntry): Promise<boolean> {
    const open = this.find(entry.path);
    return open ? isHidden(open) : this.isKnownHidden(entry.path) || this.#files.isHidden(entry);
  }

  async #metadataForNew(wanted: string | undefined): Promise<JsonObject> {
    const { kernelspecs } = this.#jupyter.app.serviceManager;
    await kernelspecs.ready;
    const specs = Object.values(kernelspecs.specs?.kernelspecs ?? {}).filter((spec) => spec !== undefined);
    const spec =
      specs.find(({ name }) => name === wanted) ??
      specs.find(({ language }) => language.toLowerCase() === wanted?.toLowerCase()) ??
      specs.find(({ name }) => name === kernelspecs.specs?.default);
    return spec ? { kernelspec: { name: spec.name, display_name: spec.display_name, language: spec.language } } : {};
  }
}

function isHidden({ document }: LabNotebook): boolean {
  return notebookAccess(document.metadata) === 'none';
}
