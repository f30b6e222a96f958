import type { NotebookPanel } from '@jupyterlab/notebook';
import type { Contents } from '@jupyterlab/services';
import { SaysoError } from '../../core/errors.ts';
import type { NotebookDocument } from '../../core/notebook/document.ts';
import { contentsView } from '../../core/past/contents-view.ts';
import { parentOf } from '../../core/paths.ts';
import type { Parse } from '../../core/python/analysis/syntax.ts';
import type { RememberedLevels } from '../../core/record/levels.ts';
import { consentIn, NotebookRecord } from '../../core/record/notebook-record.ts';
import { TravellingCode } from '../../core/record/travelling-code.ts';
import type { Consent } from '../../core/running/consent.ts';
import type { Runner } from '../../core/running/types.ts';
import type { OpenNotebook } from '../../core/workspace.ts';
import { type Jupyter, viewsOf } from '../jupyter.ts';
import { LabKernel } from '../kernel/kernel.ts';
import { findContents } from '../workspace/files.ts';
import { browserRecords } from '../workspace/record-store.ts';
import { Mirror } from './mirror.ts';
import { LabRunner } from './runner.ts';

/** A notebook that is open in one or more views. It keeps what it knows of its kernel when it is renamed. */
export class LabNotebook implements OpenNotebook {
  readonly identity: NotebookPanel['context'];
  readonly mirror: Mirror;
  readonly document: NotebookDocument;
  readonly kernel: LabKernel;
  readonly record: NotebookRecord;
  readonly consent: Consent;
  readonly levels: RememberedLevels;
  readonly runner: Runner;
  readonly #contents: Contents.IManager;

  constructor(jupyter: Jupyter, context: NotebookPanel['context'], parse: Parse) {
    this.identity = context;
    this.#contents = jupyter.app.serviceManager.contents;
    this.record = new NotebookRecord(browserRecords, context.path);
    this.mirror = new Mirror(context.model, this.record);
    this.levels = this.mirror.levels;
    this.document = this.mirror.document;
    this.kernel = new LabKernel(context, this.mirror, () => viewsOf(jupyter, this.path)[0]);
    this.consent = consentIn(this.record);
    const travellingCode = new TravellingCode(browserRecords, this.consent);
    const modified = Date.parse(context.contentsModel?.last_modified ?? '');
    travellingCode.recognise(this.document.cells, (time) => modified >= time);
    // JupyterLab may save at any moment.
    this.document.changed.on(({ change }) => travellingCode.note(change.cells.flatMap(({ after }) => after ?? [])));
    this.runner = new LabRunner(this.mirror, this.kernel, this.consent, parse, {
      record: this.record,
      filePlaces: () => ({ notebookFolder: parentOf(this.path) }),
      viewDisk: (folder) =>
        contentsView((path, options) => findContents(this.#contents, path, options), this.path, folder),
    });
    const unseen = { cells: this.document.cells, savedAt: modified };
    void this.runner.analysed.then(() => context.isDisposed || this.kernel.ranUnseen.emit(unseen));
    this.record.update('opened', {});
    context.pathChanged.connect(() => this.record.moveTo(context.path));
    context.disposed.connect(() => this.runner.dispose());
  }

  get path(): string {
    return this.identity.path;
  }

  get dirty(): boolean {
    return this.identity.model.dirty;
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
      await this.identity.save();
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
