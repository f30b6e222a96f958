import { groupBy } from '../lists.ts';
import type { Cell } from '../notebook/cell.ts';
import type { NotebookDocument, Transaction } from '../notebook/document.ts';
import type { Output } from '../notebook/output.ts';
import type { NotebookRecord } from '../record/notebook-record.ts';
import type { Unsubscribe } from '../signal.ts';
import { hashSource } from '../text.ts';
import { Baselines } from './baselines.ts';
import { findingsBetween } from './differences.ts';
import { type Baseline, type Evidence, netOf, passingIn, reportOf, withoutWarningsOf } from './evidence.ts';
import type { Profiles } from './profile.ts';
import { type Rename, renamesIn, withRenames } from './renames.ts';
import type { CellReport, Report, Warning } from './report.ts';

/** What a tracker knows of the values in a cell's last run. */
export interface SeenValues {
  readonly found: Profiles;
  readonly made: Profiles;
  /** The cells that it read from. */
  readonly writers: readonly string[];
}

interface Latest {
  readonly evidence: Evidence;
  report: CellReport;
  /** A widget's move ran it. */
  isMove?: true;
  readonly writers: readonly string[];
  /** Its own warnings and those from above, each with the time at which it reached this cell. */
  readonly carried: ReadonlyMap<Warning, number>;
  /** Its own and those from above, each with its time. */
  readonly renames: ReadonlyMap<Rename, number>;
}

const NOTHING_SEEN: SeenValues = { found: new Map(), made: new Map(), writers: [] };
const MOST_CARRIED = 100;
const MOST_RECENT = 10;

/** Compares each run of a cell with the one before. It outlasts a kernel. */
export class Reporter {
  readonly baselines: Baselines;
  readonly #nameOf: (cellId: string) => string;
  readonly #latest = new Map<string, Latest>();
  /** The cells whose source has changed since the notebook was opened, and that have not run since. */
  readonly #edited = new Set<string>();
  /** The cells that have been deleted since they last ran. */
  readonly #deleted = new Set<string>();
  /** For each cell, when its baseline was set. */
  readonly #since = new Map<string, number>();
  readonly #reports = new WeakMap<Evidence, CellReport>();
  readonly #unsubscribe: Unsubscribe;
  #recent: readonly Evidence[] = [];
  /** Counts the runs of cells. */
  #time = 0;

  constructor(document: NotebookDocument, nameOf: (cellId: string) => string, record?: NotebookRecord) {
    this.baselines = new Baselines(document, record);
    this.#nameOf = nameOf;
    this.#unsubscribe = document.changed.on((change) => this.#noteEdits(change));
  }

  /** A cell has run. `before` is the cell as the run found it. */
  note(
    before: Cell,
    { succeeded, ...ended }: Pick<Evidence, 'outputs' | 'files' | 'moreFiles'> & { succeeded: boolean },
    { found, made, writers }: SeenValues = NOTHING_SEEN,
  ): Evidence {
    const { id } = before;
    const [earlier, sourceHash, since] = [this.#latest.get(id), hashSource(before.source), this.#since.get(id) ?? 0];
    const renames = new Map([...writers, id].flatMap((each) => [...(this.#latest.get(each)?.renames ?? [])]));
    const last = this.#baselineFor(id, { found, made }, laterThan(since, renames));
    const isNew = before.executionCount === null && before.outputs.length === 0;
    const isEdited = last ? last.sourceHash !== sourceHash : isNew || this.#edited.has(id);
    // A cell above may have made a difference by no longer changing what this one reads.
    const above = [...new Set([...writers, ...(earlier?.writers ?? [])])].flatMap((writer) => [
      ...(this.#latest.get(writer)?.carried ?? []),
    ]);
    const inherited = [...new Set(above.flatMap(([warning, time]) => (time > since ? warning : [])))];
    const evidence = { before, ...ended, last, found, made: succeeded ? made : undefined, isEdited, inherited };

    const [report, time] = [reportOf(evidence, this.#nameOf(id)), ++this.#time];
    const arriving = (warnings: readonly Warning[]) => warnings.map((each) => [each, time] as const);
    // A new cell hands on the warnings from above as old as they are, since the cells below may have had them already.
    const carried = [...(earlier ? [...earlier.carried, ...arriving(inherited)] : above), ...arriving(report.warnings)];
    if (last && succeeded) for (const rename of renamesIn(last.profiles, { found, made })) renames.set(rename, time);
    const handedOn = <Key>(all: Iterable<readonly [Key, number]>) => new Map([...all].slice(-MOST_CARRIED));
    this.#latest.set(id, { evidence, report, writers, carried: handedOn(carried), renames: handedOn(renames) });
    this.#reports.set(evidence, report);
    this.#withdrawPassing(evidence);
    // After a failure, its next run is still compared with the last good one, and inherits all that came since.
    if (succeeded) this.#setBaseline(id, { sourceHash, profiles: made });
    return evidence;
  }

  /** Its last run followed a widget. That was meant to change it, and the run before may be any point of a drag. */
  noteMove(cellId: string): void {
    const latest = this.#latest.get(cellId);
    if (latest) latest.isMove = true;
  }

  /** For code that is in no cell. All else that it did is undone, and it has no next run to compare. */
  noteFilesOnly(before: Cell, { files, moreFiles }: Pick<Evidence, 'files' | 'moreFiles'>, name: string): Evidence {
    const unknown = { last: undefined, found: new Map(), made: undefined };
    const evidence = { before, outputs: [], files, moreFiles, ...unknown, isEdited: true, inherited: [] };
    this.#reports.set(evidence, reportOf(evidence, name));
    return evidence;
  }

  /** Net, where a cell ran more than once. */
  reportOn(runs: readonly Evidence[]): Report {
    const cells = [...groupBy(runs, ({ before }) => before.id).values()].map((own) => ({
      own,
      net: own.reduce(netOf),
    }));
    const passing = passingIn(cells.map(({ net }) => net));
    return cells.map(({ own, net }) => {
      const report = this.#reports.get(net) ?? this.#netReport(net, own);
      return withoutWarningsOf(passing.get(net) ?? [], report);
    });
  }

  /** Of its last run, if there is something to say. */
  newsOf(cellId: string): CellReport | undefined {
    const { report, isMove } = this.#latest.get(cellId) ?? {};
    if (!report || (isMove && report.files.length === 0)) return undefined;
    const { warnings, values, files, output } = report;
    const isNews = output?.change === 'changed' || output?.change === 'gone';
    return isNews || warnings.length + values.length + files.length > 0 ? report : undefined;
  }

  earlierOutputs(cellId: string): readonly Output[] | undefined {
    return this.#latest.get(cellId)?.evidence.before.outputs;
  }

  /** What it gives makes the cell's last run, as of now, the one that the next is compared with. */
  remember(cellId: string): () => void {
    const [baseline, latest] = [this.baselines.of(cellId), this.#latest.get(cellId)];
    return () => {
      this.#setBaseline(cellId, baseline);
      if (latest) this.#latest.set(cellId, latest);
      else this.#latest.delete(cellId);
    };
  }

  /** Its last run has been undone, and nothing is known of the one before. */
  forget(cellId: string): void {
    this.#latest.delete(cellId);
    this.#setBaseline(cellId, undefined);
  }

  dispose(): void {
    this.#unsubscribe();
    this.baselines.store();
  }

  /**
   * A warning that none of its runs had came from above, although an earlier one of them was an edit. One that a run
   * had began here, so as for an edited cell it stays unless a finding above accounts for it.
   */
  #netReport(net: Evidence, runs: readonly Evidence[]): CellReport {
    const report = reportOf(net, this.#nameOf(net.before.id));
    const given = runs.flatMap((run) => this.#reports.get(run)?.warnings ?? []);
    const wasGiven = ({ kind, name }: Warning) => given.some((each) => each.kind === kind && each.name === name);
    return { ...report, warnings: reportOf({ ...net, isEdited: true }, report.name).warnings.filter(wasGiven) };
  }

  #setBaseline(cellId: string, baseline: Baseline | undefined): void {
    this.baselines.set(cellId, baseline);
    this.#since.set(cellId, this.#time);
  }

  /** A cell that has taken over the work of a deleted one below it is compared with what that left. */
  #baselineFor(cellId: string, run: Omit<SeenValues, 'writers'>, renames: readonly Rename[]): Baseline | undefined {
    const own = this.baselines.of(cellId);
    const takenOver = [...this.#deleted].flatMap((deletedId) => {
      const { writers, evidence } = this.#latest.get(deletedId) ?? {};
      return writers?.includes(cellId) && this.#deleted.delete(deletedId) ? [...(evidence?.made ?? [])] : [];
    });
    const same = takenOver.filter(([name, was]) => {
      const now = run.made.get(name);
      return now && findingsBetween(was, now).length === 0;
    });
    return own && { ...own, profiles: new Map([...withRenames(own.profiles, renames, run), ...same]) };
  }

  /** Takes from the lines under cells what `reportOn` leaves out. */
  #withdrawPassing(evidence: Evidence): void {
    this.#recent = [...this.#recent.slice(1 - MOST_RECENT), evidence];
    if (!evidence.isEdited || !this.#recent.some((each) => this.#reports.get(each)?.warnings.length)) return;
    for (const [run, names] of passingIn(this.#recent)) {
      const latest = this.#latest.get(run.before.id);
      if (latest?.evidence === run) latest.report = withoutWarningsOf(names, latest.report);
    }
  }

  #noteEdits({ operations }: Transaction): void {
    for (const operation of operations) {
      if ('fields' in operation && operation.fields.source !== undefined) this.#edited.add(operation.cellId);
      if (operation.kind === 'insert') this.#deleted.delete(operation.cell.id);
      if (operation.kind === 'delete' && this.#latest.has(operation.cellId)) this.#deleted.add(operation.cellId);
    }
  }
}

/** The oldest first. */
function laterThan(since: number, renames: ReadonlyMap<Rename, number>): Rename[] {
  return [...renames].sort(([, a], [, b]) => a - b).flatMap(([rename, time]) => (time > since ? rename : []));
}
