import type { NotebookPanel } from '@jupyterlab/notebook';
import type { Parse } from '../../core/dataflow/analysis/syntax.ts';
import type { NotebookDocument } from '../../core/notebook/document.ts';
import { protectionOf } from '../../core/notebook/protection.ts';
import { Consent } from '../../core/running/consent.ts';
import type { Runner } from '../../core/running/types.ts';
import type { HiddenLines, OpenNotebook } from '../../core/workspace.ts';
import { type Jupyter, viewsOf } from '../jupyter.ts';
import { LabKernel } from '../kernel/kernel.ts';
import { Mirror } from './mirror.ts';
import { consents, protections } from './records.ts';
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

  constructor(jupyter: Jupyter, context: NotebookPanel['context'], parse: Parse) {
    this.#context = context;
    this.mirror = new Mirror(context.model.sharedModel, protections.read(context.path));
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

  save(): Promise<void> {
    return this.#context.save();
  }
}
