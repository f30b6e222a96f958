import type { Cell } from '../notebook/cell.ts';
import type { NotebookDocument, Transaction } from '../notebook/document.ts';
import type { Output } from '../notebook/output.ts';
import type { NotebookRecord } from '../record/notebook-record.ts';
import type { Unsubscribe } from '../signal.ts';
import { hashSource } from '../text.ts';
import { Baselines } from './baselines.ts';
import { type Evidence, netOf, reportOf } from './evidence.ts';
import type { Profiles } from './profile.ts';
import type { CellReport, FileChange, Report, Warning } from './report.ts';

/** What a tracker knows of the values in a cell's last run. */
export interface SeenValues {
  readonly found: Profiles;
  readonly made: Profiles;
  /** The cells that it read from. */
  readonly writers: readonly string[];
}

interface Latest {
  readonly evidence: Evidence;
  readonly report: CellReport;
  readonly time: number;
  readonly writers: readonly string[];
  /** Its own warnings and those from above, each with the time at which it reached this cell. */
  readonly carried: ReadonlyMap<Warning, number>;
}

const NOTHING_SEEN: SeenValues = { found: new Map(), made: new Map(), writers: [] };
const MOST_CARRIED = 100;

/** Compares each run of a cell with the one before. It outlasts a kernel. */
export class Reporter {
  readonly baselines: Baselines;
  readonly #nameOf: (cellId: string) => string;
  readonly #latest = new Map<string, Latest>();
  /** The cells whose source has changed since the notebook was opened, and that have not run since. */
  readonly #edited = new Set<string>();
  readonly #reports = new WeakMap<Evidence, CellReport>();
  readonly #unsubscribe: Unsubscribe;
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
    { outputs, succeeded, files }: { outputs: readonly Output[]; succeeded: boolean; files: readonly FileChange[] },
    { found, made, writers }: SeenValues = NOTHING_SEEN,
  ): Evidence {
    const { id } = before;
    const [last, earlier, sourceHash] = [this.baselines.of(id), this.#latest.get(id), hashSource(before.source)];
    const isNew = before.executionCount === null && before.outputs.length === 0;
    const isEdited = last ? last.sourceHash !== sourceHash : isNew || this.#edited.has(id);
    const since = earlier?.time ?? 0;
    // A cell above may have made a difference by no longer changing what this one reads.
    const above = [...new Set([...writers, ...(earlier?.writers ?? [])])].flatMap((writer) => [
      ...(this.#latest.get(writer)?.carried ?? []),
    ]);
    const inherited = [...new Set(above.flatMap(([warning, time]) => (time > since ? warning : [])))];
    const evidence = { before, outputs, files, last, found, made: succeeded ? made : undefined, isEdited, inherited };

    const [report, time] = [reportOf(evidence, this.#nameOf(id)), ++this.#time];
    const carried = [
      ...(earlier?.carried ?? []),
      ...[...inherited, ...report.warnings].map((each) => [each, time] as const),
    ];
    // After a failure, its next run is still compared with the last good one, and inherits all that came since.
    this.#latest.set(id, {
      evidence,
      report,
      time: succeeded ? time : since,
      writers,
      carried: new Map(carried.slice(-MOST_CARRIED)),
    });
    this.#reports.set(evidence, report);
    if (succeeded) this.baselines.set(id, { sourceHash, profiles: made });
    return evidence;
  }

  /** For code that is in no cell. All else that it did is undone, and it has no next run to compare. */
  noteFilesOnly(before: Cell, files: readonly FileChange[], name: string): Evidence {
    const unknown = { last: undefined, found: new Map(), made: undefined };
    const evidence = { before, outputs: [], files, ...unknown, isEdited: true, inherited: [] };
    this.#reports.set(evidence, reportOf(evidence, name));
    return evidence;
  }

  /** Net, where a cell ran more than once. */
  reportOn(runs: readonly Evidence[]): Report {
    const net = new Map<string, Evidence>();
    for (const evidence of runs) {
      const first = net.get(evidence.before.id);
      net.set(evidence.before.id, first ? netOf(first, evidence) : evidence);
    }
    return [...net].map(
      ([cellId, evidence]) => this.#reports.get(evidence) ?? reportOf(evidence, this.#nameOf(cellId)),
    );
  }

  /** Of its last run, if there is something to say. */
  newsOf(cellId: string): CellReport | undefined {
    const report = this.#latest.get(cellId)?.report;
    if (!report) return undefined;
    const { warnings, values, files, output } = report;
    const isNews = output?.change === 'changed' || output?.change === 'gone';
    return isNews || warnings.length + values.length + files.length > 0 ? report : undefined;
  }

  earlierOutputs(cellId: string): readonly Output[] | undefined {
    return this.#latest.get(cellId)?.evidence.before.outputs;
  }

  /** These runs have been undone, or with `again` made good again. The next are compared with what now stands. */
  takeBack(runs: readonly Evidence[], again: boolean): void {
    for (const { before, last, made } of again ? runs : runs.toReversed()) {
      this.#latest.delete(before.id);
      this.baselines.set(before.id, again && made ? { sourceHash: hashSource(before.source), profiles: made } : last);
    }
  }

  dispose(): void {
    this.#unsubscribe();
    this.baselines.store();
  }

  #noteEdits({ operations }: Transaction): void {
    for (const operation of operations)
      if ('fields' in operation && operation.fields.source !== undefined) this.#edited.add(operation.cellId);
  }
}
