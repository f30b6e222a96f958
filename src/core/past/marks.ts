import { sameJson } from '../json.ts';
import type { Cell } from '../notebook/cell.ts';
import type { NotebookDocument } from '../notebook/document.ts';
import type { Basis, OverdueFiles } from '../running/tracker.ts';
import type { CellFiles } from '../running/types.ts';
import { SourceHashes } from '../text.ts';
import { ChangedFiles } from './changed-files.ts';
import type { PastRuns } from './past-runs.ts';
import { hashOfShown } from './shown.ts';
import { type DiskView, isSameFind, shownPath } from './sightings.ts';
import type { Cause, LastRun, Sighting } from './stored.ts';
import { type Verdict, Verdicts } from './verdicts.ts';

/** The record is written at most this often. */
const STORE_MS = 1000;
/** A notebook of more cells gets its marks after its first view. */
const FEW_CELLS = 300;
const AFTER_OPENING_MS = 1000;
/** A disk that is slower than this keeps no reader waiting. */
const PATIENCE_MS = 2000;
/** A kernel has ended within this time of being told to. */
const CLOSING_MS = 5000;

interface MarksHost {
  readonly document: NotebookDocument;
  readonly past: PastRuns;
  /** Nothing unless the cell's output is from this kernel. */
  basisOf(cell: Cell): Basis | undefined;
  writersOf(cellId: string): readonly string[];
  /** Until it resolves, `writersOf` may have to parse every cell. */
  analysed(): Promise<void>;
  folder(): string | undefined;
  view(folder: string | undefined): DiskView | undefined;
  setOverdue(files: OverdueFiles): void;
  isBusy(): boolean;
  changed(): void;
}

/** Notes what each output was made from, and so can mark the outputs of earlier kernels as stale or edited. */
export class Marks {
  readonly #host: MarksHost;
  readonly #files: ChangedFiles;
  readonly #hashes = new SourceHashes();
  /** By cell id, the run in this kernel that has been noted. */
  readonly #noted = new Map<string, object>();
  /** The number of this kernel. There is none until the record has been read. */
  #kernel: number | undefined;
  #verdicts: Verdicts | undefined;
  #isAnalysed: boolean;
  /** This kernel's runs may no longer be as they were noted. */
  #isBehind = false;
  /** A cell has run since the files were looked at, and may have written any. */
  #hasRun = false;
  #isOver = false;
  #storing: ReturnType<typeof setTimeout> | undefined;
  #opening: ReturnType<typeof setTimeout> | undefined;

  constructor(host: MarksHost) {
    this.#host = host;
    const { past, document } = host;
    this.#isAnalysed = document.cells.length <= FEW_CELLS;
    this.#files = new ChangedFiles({
      sightings: () =>
        past.lastRuns.flatMap(([id, { kernel, read }]) => (kernel !== this.#kernel && document.find(id) ? read : [])),
      view: () => host.view(past.folder),
      changed: () => this.#judgeAnew(),
    });
    past.cellRan.on(() => {
      this.#hasRun = true;
      this.noteChange();
    });
    if (this.#isAnalysed) this.#open();
    else this.#opening = setTimeout(() => this.#open(), AFTER_OPENING_MS);
  }

  /** Resolves once the marks take in the files as they were last asked about. */
  async ready(): Promise<void> {
    this.#open();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const patience = new Promise<void>((resolve) => {
      timer = setTimeout(resolve, PATIENCE_MS);
    });
    await Promise.race([this.#files.checked, patience]);
    clearTimeout(timer);
  }

  /** For a cell that has not run in this kernel. */
  of(cell: Cell): Verdict | undefined {
    const last = this.#kernel === undefined ? undefined : this.#host.past.lastRunOf(cell.id);
    // With another count, its output has been cleared, or is from a run elsewhere.
    if (!last || cell.executionCount !== last.executionCount) return undefined;
    const verdict = this.#verdictOn(cell, last);
    // So is one with other text, though its count came out the same.
    return verdict && last.shown !== undefined && last.shown !== hashOfShown(cell) ? undefined : verdict;
  }

  /** Whether it still shows what it made in an earlier kernel, and has the source that it had then. */
  ranEarlier(cell: Cell): boolean {
    const last = this.#host.past.lastRunOf(cell.id);
    if (!last || last.kernel === this.#open()) return false;
    return cell.executionCount === last.executionCount && !this.#isEdited(cell, last);
  }

  filesOf(cellId: string): CellFiles {
    const { read = [], written = [] } = this.#host.past.lastRunOf(cellId) ?? {};
    return { read: [...new Set(read.map(shownPath))], written };
  }

  checkDisk(): Promise<void> {
    this.#open();
    return this.#files.check();
  }

  /** A cell's state in this kernel may have changed. */
  noteChange(): void {
    this.#isBehind ||= this.#hasRun || this.#noted.size > 0;
    if (this.#isBehind && !this.#isOver) this.#storing ??= setTimeout(() => this.#store(), STORE_MS);
  }

  noteEdit(): void {
    this.#verdicts = undefined;
    this.noteChange();
  }

  /** To be called while the host can still tell of that kernel's runs. */
  endKernel(): void {
    if (!this.#hasRun && this.#noted.size === 0) return;
    this.storeNow();
    this.#allowForClosing();
    this.#kernel = this.#open() + 1;
    this.#noted.clear();
    this.#verdicts = undefined;
    this.#hasRun = false;
    void this.#files.check();
  }

  storeNow(): void {
    if (this.#hasRun || this.#noted.size > 0) this.#goThrough(true);
    this.#host.past.store();
  }

  dispose(): void {
    this.storeNow();
    if (this.#noted.size > 0) this.#allowForClosing();
    this.#isOver = true;
    this.#files.dispose();
    for (const timer of [this.#storing, this.#opening]) clearTimeout(timer);
  }

  /** Gives this kernel's number. */
  #open(): number {
    if (this.#kernel !== undefined) return this.#kernel;
    const { lastRuns } = this.#host.past;
    this.#kernel = lastRuns.reduce((most, [, { kernel }]) => Math.max(most, kernel), 0) + 1;
    if (lastRuns.length > 0) void this.#files.check();
    if (this.#isAnalysed) return this.#kernel;
    if (lastRuns.length > 0) queueMicrotask(() => this.#judgeAnew());
    void this.#host.analysed().then(() => {
      this.#isAnalysed = true;
      if (lastRuns.length > 0) this.#judgeAnew();
    });
    return this.#kernel;
  }

  #judgeAnew(): void {
    this.#verdicts = undefined;
    if (!this.#isOver) this.#host.changed();
  }

  /** In mid-run, a cell that waits its turn seems stale, so only durations and effects are stored then. */
  #store(): void {
    this.#storing = undefined;
    if (this.#host.isBusy()) {
      this.#storing = setTimeout(() => this.#store(), STORE_MS);
    } else {
      if (this.#isBehind) this.#goThrough(true);
      if (this.#hasRun) void this.#files.check();
      this.#hasRun = false;
    }
    this.#host.past.store();
  }

  #verdictOn(cell: Cell, last: LastRun): Verdict | undefined {
    if (this.#isEdited(cell, last) && last.written.length === 0) return { state: 'edited' };
    if (!this.#verdicts || (this.#isBehind && !this.#host.isBusy())) this.#goThrough(!this.#host.isBusy());
    return this.#verdicts?.of(cell.id);
  }

  #isEdited(cell: Cell, last: LastRun): boolean {
    return last.sourceHash !== this.#hashes.of(cell);
  }

  #goThrough(notesRuns: boolean): void {
    const { document, past } = this.#host;
    const [verdicts, kernel] = [new Verdicts(), this.#open()];
    if (notesRuns) past.folder = this.#host.folder() ?? past.folder;
    for (const cell of document.cells) {
      if (cell.type !== 'code') continue;
      const basis = notesRuns ? this.#host.basisOf(cell) : undefined;
      if (basis) this.#note(cell, basis, verdicts, kernel);
      const last = past.lastRunOf(cell.id);
      verdicts.add(cell, last, last && this.#judge(cell, last, verdicts));
    }
    this.#host.setOverdue(this.#overdue(verdicts));
    this.#verdicts = verdicts;
    if (notesRuns) this.#isBehind = false;
  }

  #overdue(verdicts: Verdicts): OverdueFiles {
    const { past } = this.#host;
    const isEarlier = (last: LastRun | undefined) => last !== undefined && last.kernel !== this.#kernel;
    const earlier = past.lastRuns.filter(([id, last]) => isEarlier(last) && verdicts.of(id));
    const written = new Map(earlier.flatMap(([id, last]) => (last.written.length > 0 ? [[id, last.written]] : [])));
    // A cell would also write anew a file of its own that another program has changed, unless that is a database.
    for (const [, { from, read }] of earlier) {
      const changed = read.filter((sighting) => this.#files.has(sighting)).map(({ path }) => path);
      for (const [id] of changed.length > 0 ? from : []) {
        const own = past
          .effectsOf(id)
          .flatMap(({ kind, path }) => (kind === 'wrote' && changed.includes(path) ? path : []));
        if (own.length > 0 && isEarlier(past.lastRunOf(id)) && !written.has(id)) written.set(id, own);
      }
    }
    const paths = new Set([...written.values()].flat());
    const read = earlier.map(
      ([id, last]) => [id, last.read.map(({ path }) => path).filter((path) => paths.has(path))] as const,
    );
    return { written, read: new Map(read.filter(([, each]) => each.length > 0)) };
  }

  /** A database takes in its log as it is closed, which is no change to it. */
  #allowForClosing(): void {
    const [{ past }, until] = [this.#host, Date.now() + CLOSING_MS];
    for (const [cellId, last] of past.lastRuns) {
      const hasLog = (each: Sighting) => each.kind === 'file' && Boolean(each.logged);
      if (last.kernel !== this.#kernel || !last.read.some(hasLog)) continue;
      past.noteLastRun(cellId, { ...last, read: last.read.map((each) => (hasLog(each) ? { ...each, until } : each)) });
    }
    past.store();
  }

  #judge(cell: Cell, last: LastRun, above: Verdicts): Verdict | undefined {
    if (this.#isEdited(cell, last)) return { state: 'edited' };
    const file = last.read.find((sighting) => this.#files.has(sighting));
    const canLook = this.#isAnalysed && last.kernel !== this.#kernel;
    const cause: Cause | undefined =
      (file && { file: shownPath(file) }) ??
      last.stale ??
      above.amongWriters(last) ??
      above.amongNewcomers(last, () => (canLook ? this.#host.writersOf(cell.id) : []));
    return cause && { state: 'stale', cause };
  }

  #note(cell: Cell, basis: Basis, above: Verdicts, kernel: number): void {
    const { past } = this.#host;
    const earlier = past.lastRunOf(cell.id);
    const known = this.#noted.get(cell.id) === basis.run ? earlier : undefined;
    // Once a cell is out of date, the kernel no longer tells how things stood when it wasn't.
    const inputs = known && basis.state !== 'fresh' ? known : this.#inputsOf(basis);
    const sourceHash = known?.sourceHash ?? this.#hashes.of({ id: cell.id, source: basis.source });
    const same = known ?? (earlier?.sourceHash === sourceHash && readTheSame(earlier, inputs) ? earlier : undefined);
    const { version, since } = same ?? { version: (earlier?.version ?? 0) + 1, since: kernel };
    const { from, read, written } = inputs;
    const executionCount = cell.executionCount ?? undefined;
    const last: LastRun = {
      sourceHash,
      executionCount,
      shown: hashOfShown(cell),
      version,
      kernel,
      since,
      from,
      read,
      written,
    };
    // A mark that follows from the cells above goes by itself if they are put back.
    if (basis.state === 'stale' && (basis.cause?.file || !above.amongWriters(last))) last.stale = basis.cause ?? {};
    if (basis.state === 'edited') last.stale = known?.stale;
    this.#noted.set(cell.id, basis.run);
    if (!sameJson(last, earlier)) past.noteLastRun(cell.id, last);
  }

  #inputsOf({ writers, read, written }: Basis): Inputs {
    return { from: writers.map((id) => [id, this.#host.past.lastRunOf(id)?.version ?? 0]), read, written };
  }
}

type Inputs = Pick<LastRun, 'from' | 'read' | 'written'>;

function readTheSame(earlier: LastRun, { from, read }: Inputs): boolean {
  const keyOf = ({ kind, path }: Inputs['read'][number]) => kind + path;
  const found = new Map(earlier.read.map((each) => [keyOf(each), each]));
  return (
    !earlier.stale &&
    sameJson(Object.fromEntries(earlier.from), Object.fromEntries(from)) &&
    earlier.read.length === read.length &&
    read.every((each) => isSameFind(each, found.get(keyOf(each))))
  );
}
