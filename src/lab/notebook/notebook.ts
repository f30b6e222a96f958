import type { NotebookPanel } from '@jupyterlab/notebook';
import type { Contents } from '@jupyterlab/services';
import { SaysoError } from '../../core/errors.ts';
import type { NotebookDocument } from '../../core/notebook/document.ts';
import { protectionOf } from '../../core/notebook/protection.ts';
import type { Parse } from '../../core/python/analysis/syntax.ts';
import { Consent } from '../../core/running/consent.ts';
import type { Runner } from '../../core/running/types.ts';
import type { HiddenLines, OpenNotebook } from '../../core/workspace.ts';
import { type Jupyter, viewsOf } from '../jupyter.ts';
import { LabKernel } from '../kernel/kernel.ts';
import { Mirror } from './mirror.ts';
import { acquaintances, consents, protections, recallProtection } from './records.ts';
import { LabRunner } from './runner.ts';

/** A notebook that is open in one or more views. It keeps what it knows of its kernel when it is renamed. */
export class LabNotebook implements OpenNotebook {
  readonly mirror: Mirror;
  readonly document: NotebookDocument;
  readonly kernel: LabKernel;
  readonly consent: Consent;
  readonly levels: HiddenLines;
  readonly runner: Runner;
  readonly #context: NotebookPanel['context'];
  readonly #contents: Contents.IManager;

  constructor(jupyter: Jupyter, context: NotebookPanel['context'], parse: Parse) {
    this.#context = context;
    this.#contents = jupyter.app.serviceManager.contents;
    this.mirror = new Mirror(context.model, (notebook) => recallProtection(context.path, notebook));
    this.document = this.mirror.document;
    this.kernel = new LabKernel(context, this.mirror, () => viewsOf(jupyter, this.path)[0]);
    this.consent = new Consent(consents.read(context.path));
    this.runner = new LabRunner(this.mirror, this.kernel, this.consent, parse);

    const storeConsent = (): void => {
      const stored = this.consent.toStored();
      const isEmpty = Object.values(stored).every((entries) => Object.keys(entries).length === 0);
      consents.write(this.path, isEmpty ? undefined : stored);
    };
    const storeProtection = (): void => {
      if (this.mirror.protection) protections.write(this.path, this.mirror.protection);
    };
    const { mirror } = this;
    this.levels = {
      get hiddenLines() {
        return mirror.protection?.hiddenLines ?? [];
      },
      addHiddenLines(notebook, hashes) {
        mirror.protection = protectionOf(notebook, mirror.protection, hashes);
        storeProtection();
      },
    };
    storeProtection();
    acquaintances.write(this.path, {});
    this.consent.changed.on(storeConsent);
    this.document.changed.on(storeProtection);
    context.pathChanged.connect(storeConsent);
    context.pathChanged.connect(storeProtection);
    context.disposed.connect(() => this.runner.dispose());
  }

  get path(): string {
    return this.#context.path;
  }

  get dirty(): boolean {
    return this.#context.model.dirty;
  }

  /** Where the file has changed, JupyterLab asks the person. Its save also succeeds if they load the file instead. */
  async save(): Promise<void> {
    let isWritten = false;
    const note = (_: unknown, { type, newValue }: Contents.IChangedArgs): void => {
      isWritten ||= type === 'save' && newValue?.path === this.path;
    };
    const notSaved = (why: string): SaysoError =>
      new SaysoError('ABORTED', `${this.path} was not saved: its file has changed on disk, and the person ${why}.`);
    this.#contents.fileChanged.connect(note);
    try {
      await this.#context.save();
    } catch (error) {
      if (error instanceof Error && error.name === 'ModalCancelError') throw notSaved('cancelled the save');
      if (error instanceof Error && error.name === 'ModalDuplicateError') throw notSaved('has yet to say what to do');
      throw error;
    } finally {
      this.#contents.fileChanged.disconnect(note);
    }
    if (!isWritten) throw notSaved('loaded that in place of the unsaved changes, so read the cells again');
  }
}
