import type { NotebookPanel } from '@jupyterlab/notebook';
import type { Parse } from '../../core/dataflow/analysis/syntax.ts';
import type { NotebookDocument } from '../../core/notebook/document.ts';
import type { Consent } from '../../core/running/consent.ts';
import type { Runner } from '../../core/running/types.ts';
import type { OpenNotebook } from '../../core/workspace.ts';
import { type Jupyter, viewsOf } from '../jupyter.ts';
import { LabKernel } from '../kernel/kernel.ts';
import { Mirror } from './mirror.ts';
import { LabRunner } from './runner.ts';
import { loadConsent, saveConsent } from './stored-consent.ts';

/** A notebook that is open in one or more views. It keeps what it knows of its kernel when it is renamed. */
export class LabNotebook implements OpenNotebook {
  readonly mirror: Mirror;
  readonly document: NotebookDocument;
  readonly kernel: LabKernel;
  readonly consent: Consent;
  readonly runner: Runner;
  readonly #context: NotebookPanel['context'];

  constructor(jupyter: Jupyter, context: NotebookPanel['context'], parse: Parse) {
    this.#context = context;
    this.mirror = new Mirror(context.model.sharedModel);
    this.document = this.mirror.document;
    this.kernel = new LabKernel(context, this.mirror, () => viewsOf(jupyter, this.path)[0]);
    this.consent = loadConsent(context.path);
    this.runner = new LabRunner(this.mirror, this.kernel, this.consent, parse);

    const store = (): void => saveConsent(this.path, this.consent);
    this.consent.changed.on(store);
    context.pathChanged.connect(store);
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
