import { SaysoError } from '../../core/errors.ts';
import type { Notebook } from '../../core/notebook/cell.ts';
import type { NotebookDocument } from '../../core/notebook/document.ts';
import type { NotebookFile } from '../../core/notebook/ipynb/codec.ts';
import { type KnownCell, knownCell } from '../../core/notebook/ipynb/ids.ts';
import type { Operation } from '../../core/notebook/operations.ts';
import type { Consent, ConsentChange } from '../../core/running/consent.ts';
import { logFault } from '../../system/errors.ts';
import { flushStored } from '../storage/flush.ts';
import { causeOf, type Stamp } from './disk.ts';
import { Journal, removeJournal } from './journal.ts';
import type { Place } from './paths.ts';
import type { RememberedLevels } from './protections.ts';
import { NotebookRecords } from './records.ts';
import { TravellingCode } from './travelling-code.ts';

export interface KeptParts {
  /** Sayso's own folder for the served one. */
  readonly home: string;
  readonly document: NotebookDocument;
  readonly consent: Consent;
  readonly levels: RememberedLevels;
  isBusy(cellId: string): boolean;
}

/** A notebook's file, and what it holds. */
export interface Saved {
  readonly file: NotebookFile;
  readonly notebook: Notebook;
}

/**
 * Keeps Sayso's own folder up to date about one open notebook: its unsaved changes, the ids of its cells, its
 * access levels, and which of its code no one has allowed. That last record is always written first, so the code is
 * never on disk without it.
 */
export class Safekeeping {
  readonly #parts: KeptParts;
  readonly travellingCode: TravellingCode;
  #path: string;
  #records: NotebookRecords;
  #saved: Saved;
  #journal: Journal;
  /** Null where the record has to be written whole. */
  #unstoredConsent: ConsentChange[] | null = null;
  #failing = false;

  constructor(path: string, saved: Saved, parts: KeptParts) {
    this.#parts = parts;
    this.travellingCode = new TravellingCode(parts.consent);
    this.#path = path;
    this.#records = new NotebookRecords(parts.home, path);
    this.#saved = saved;
    this.#journal = new Journal(parts.home, path, saved.notebook, parts.isBusy);
    parts.consent.changed.on((change) => {
      this.#unstoredConsent?.push(change);
      // A batch notes its cells one by one.
      queueMicrotask(() => this.#attempt(() => this.#storeConsent(), this.#failing));
    });
    parts.document.changed.on(({ operations }) => operations.some(setsMetadata) && this.#noteLevels());
  }

  get records(): NotebookRecords {
    return this.#records;
  }

  /** The last write failed, so some changes may be only in memory. */
  get failing(): boolean {
    return this.#failing;
  }

  /** For a change that may be refused: it throws unless the change will outlast a kill. */
  insistOn(notebook: Notebook): void {
    try {
      this.#keep(notebook);
    } catch (error) {
      const message = `${this.#path} was not changed, because Sayso can't write to ${this.#parts.home}: ${causeOf(error)}`;
      throw new SaysoError('INTERNAL_ERROR', message);
    }
  }

  keep(notebook: Notebook): void {
    this.#attempt(() => this.#keep(notebook));
  }

  /** Must succeed before `notebook` is written to any file. */
  async beforeWriting(notebook: Notebook): Promise<void> {
    this.#storeConsent();
    const saved = new Set(this.#saved.notebook.cells);
    this.travellingCode.record(notebook.cells.filter((cell) => !saved.has(cell)));
    await flushStored();
  }

  /** The file is about to hold `notebook`, and to have this stamp. */
  announceSave(stamp: Stamp, notebook: Notebook): void {
    const known = idsToStore({ file: this.#saved.file, notebook });
    this.#attempt(() => this.#journal.announceSave({ stamp, known }, notebook, this.#parts.document.notebook));
  }

  /** The file holds `saved`, and unless the document is `dirty`, that is all there is. */
  noteSaved(saved: Saved, dirty: boolean): void {
    this.#saved = saved;
    const known = idsToStore(saved);
    if (known) this.records.writeIds(known);
    this.#journal.restart(saved.notebook);
    if (dirty) this.keep(this.#parts.document.notebook);
    else this.dropJournal();
    this.#noteLevels();
  }

  moveTo({ path, absolute }: Place, saved: Saved, dirty: boolean): void {
    const { home, isBusy, levels } = this.#parts;
    const [from, { records }] = [this.#path, this];
    this.#path = path;
    this.#records = new NotebookRecords(home, path);
    this.#unstoredConsent = null;
    this.#journal = new Journal(home, path, saved.notebook, isBusy);
    records.copyKernelTo(this.records);
    this.#attempt(() => levels.moveTo(absolute));
    this.#attempt(() => this.#storeConsent());
    this.noteSaved(saved, dirty);
    if (from !== path && !this.#failing) this.#attempt(() => removeJournal(home, from));
  }

  dropJournal(): void {
    this.#attempt(() => this.#journal.remove());
  }

  #keep(notebook: Notebook): void {
    this.#storeConsent();
    this.#journal.keep(notebook);
  }

  #noteLevels(): void {
    this.#attempt(() => this.#parts.levels.note(this.#parts.document.notebook), this.#failing);
  }

  #storeConsent(): void {
    const { consent } = this.#parts;
    const changes = this.#unstoredConsent;
    if (!changes) this.records.writeConsent(consent.toStored());
    else if (changes.length > 0) this.records.addToConsent(changes, consent);
    this.travellingCode.forgetAllowed(changes ?? []);
    this.#unstoredConsent = [];
  }

  /** The notebook's own file may still take what this folder doesn't. */
  #attempt(write: () => void, failingAfterwards = false): void {
    try {
      write();
      this.#failing = failingAfterwards;
    } catch (error) {
      logFault(`write to ${this.#parts.home}`, causeOf(error));
      this.#failing = true;
    }
  }
}

function setsMetadata(operation: Operation): boolean {
  return operation.kind === 'metadata' || (operation.kind === 'update' && 'metadata' in operation.fields);
}

function idsToStore({ file, notebook }: Saved): KnownCell[] | undefined {
  return notebook.cells.every(({ id }) => file.holdsId(id)) ? undefined : notebook.cells.map(knownCell);
}
