import type { Resource } from '../dataflow/resource.ts';
import { messageOf } from '../errors.ts';
import { sameJson } from '../json.ts';
import type { CellKernel } from '../kernel.ts';
import { isSameList } from '../lists.ts';
import type { FilePlaces, FilesPutBack } from '../running/file-undo.ts';
import type { TrackerHost } from '../running/tracker.ts';
import type { Unsubscribe } from '../signal.ts';
import { DiskWatch } from './disk-watch.ts';
import { askHelper, type HelperLine } from './helper.ts';
import type { KernelState } from './kernel-state.ts';
import type { DiskNews, Observation } from './observation.ts';

const WAITS_MS = {
  /** Lets a program that writes in several steps finish. */
  check: 40,
  /** After a check, so that a file which is written to all the time costs little. */
  rest: 400,
  /** A kernel that takes longer than this to look at a file is running a cell. */
  doubt: 600,
  afterRun: 40,
  /** A slider calls back many times a second while it is dragged. */
  callbacks: 50,
  threads: 500,
};
type Wait = keyof typeof WAITS_MS;

/** Finds out about changes that are no cell's doing: to files, and by threads and widgets' callbacks. */
export class BetweenRuns {
  /** The installed packages that have been replaced since they were imported. */
  replacedPackages: readonly string[] = [];
  readonly #state: KernelState;
  readonly #helper: HelperLine;
  readonly #host: TrackerHost;
  readonly #watch: DiskWatch | undefined;
  readonly #subscriptions: readonly (Unsubscribe | undefined)[];
  readonly #timers = new Map<Wait, ReturnType<typeof setTimeout>>();
  /** The files that have had an event since the helper last looked. */
  readonly #suspects = new Set<Resource>();
  /** Code has run outside any cell since the helper was last asked about that. */
  #calledBack = false;
  /** Some of it was a widget's. */
  #byWidget = false;
  /** Answers come in order, so the last one asked for is the one to wait for. */
  #lastAsked: Promise<unknown> | undefined;
  #toldPlaces: FilePlaces = {};
  #hasChores = false;
  #isChecking = false;
  #isOver = false;

  constructor(state: KernelState, helper: HelperLine, kernel: CellKernel, host: TrackerHost) {
    this.#state = state;
    this.#helper = helper;
    this.#host = host;
    this.#watch = host.watchFolder && new DiskWatch(host.watchFolder, (files) => this.#hear(files));
    this.#subscriptions = [
      state.observed.on((observation) => this.#afterCell(observation)),
      kernel.callingBack?.on(({ byWidget }) => {
        this.#calledBack = true;
        this.#byWidget ||= byWidget;
        // A callback in a subshell would go on changing values after the look.
        this.#cancel('callbacks');
        // An interrupt that is meant for the callback can take this with it, so the books still hold if it fails.
        const note = (error: unknown) => console.error(`sayso: could not watch a callback: ${messageOf(error)}`);
        if (helper.isOpen) askHelper(kernel, 'expect_callback', {}).catch(note);
      }),
      kernel.calledBack?.on(({ byWidget }) => {
        this.#calledBack = true;
        this.#byWidget ||= byWidget;
        this.#cancel('callbacks');
        this.#whenIdle('callbacks', () => this.#takeInCallbacks().then(host.changed));
      }),
    ];
  }

  /** Has to come before a cell does, or that would seem to have read what has already been replaced. */
  catchUp(): Promise<unknown> | undefined {
    if (this.#calledBack) this.#lastAsked = this.#takeInCallbacks();
    return this.#lastAsked;
  }

  /** The same before a run, with a look at the files, as not every change to one has an event. */
  beforeRun(): Promise<unknown> | undefined {
    const places = this.#host.filePlaces();
    if (!sameJson(places, this.#toldPlaces)) void this.#helper.ask('file_store.settle', places);
    this.#toldPlaces = places;
    if (this.#state.memory.disk.given.size > 0) this.#lastAsked = this.#lookAtDisk(false);
    return this.catchUp();
  }

  async checkDisk(thorough = true): Promise<void> {
    if (this.#isChecking) return this.#soon('check', () => this.checkDisk());
    this.#isChecking = true;
    const [{ disk }, packages] = [this.#state.memory, this.replacedPackages];
    const { given } = disk;
    this.#lastAsked = this.#lookAtDisk(thorough);
    await this.#lastAsked;
    this.#isChecking = false;
    if (given !== disk.given || !isSameList(packages, this.replacedPackages)) this.#host.changed();
  }

  async notePutBack({ files, left }: FilesPutBack): Promise<void> {
    const { disk } = this.#state.memory;
    this.#lastAsked = this.#lookAtDisk(true).then(() => {
      for (const { path } of files) disk.notePutBack(path);
      for (const { path } of left) disk.noteNotPutBack(path);
    });
    await this.#lastAsked;
    if (!this.#isOver) this.#host.changed();
  }

  dispose(): void {
    this.#isOver = true;
    this.#watch?.replace([]);
    for (const stop of this.#subscriptions) stop?.();
    for (const wait of this.#timers.keys()) this.#cancel(wait);
  }

  async #takeInCallbacks(): Promise<void> {
    const byWidget = this.#byWidget;
    this.#calledBack = this.#byWidget = false;
    this.#cancel('callbacks');
    const answer = this.#helper.isOpen ? this.#helper.ask('called_back', {}) : undefined;
    this.#lastAsked = answer?.then((found) => {
      const renewed = found ? this.#state.renew(found) : [];
      if (byWidget && renewed.length > 0 && !this.#isOver) this.#host.moved(renewed);
      if (found?.atWork) this.#followThreads();
    });
    await this.#lastAsked;
  }

  async #lookAtDisk(thorough: boolean): Promise<void> {
    const suspects = [...this.#suspects];
    const check = this.#helper.isOpen && (await this.#helper.ask('check_disk', { thorough }));
    if (!check || this.#isOver) return;
    for (const file of suspects) this.#suspects.delete(file);
    this.#take(check);
    this.replacedPackages = check.replacedPackages;
    if (check.places) this.#watch?.replace(check.places);
  }

  #take({ changed, hasChores }: DiskNews): void {
    this.#state.memory.disk.take(changed);
    this.#hasChores = hasChores;
  }

  #hear(files: readonly Resource[]): void {
    for (const file of files) this.#suspects.add(file);
    this.#soon('check', () => this.#checkAfterRest());
    this.#soon('doubt', () => {
      if (!this.#isChecking || this.#suspects.size === 0) return;
      this.#state.memory.disk.doubt([...this.#suspects]);
      this.#host.changed();
    });
  }

  #checkAfterRest(): void {
    if (this.#timers.has('rest')) {
      this.#soon('check', () => this.#checkAfterRest());
      return;
    }
    this.#soon('rest', () => {});
    void this.checkDisk();
  }

  #afterCell({ disk, threads }: Observation): void {
    this.#watch?.add(disk.places);
    this.#hasChores = disk.news.hasChores;
    this.#calledBack ||= threads.changed;
    // A file may have changed before its watch began, and a process may have changed any, or installed a package.
    if (this.#hasChores || disk.effects.length + disk.places.length > 0)
      this.#whenIdle('afterRun', () => this.#afterRun());
    if (threads.atWork || threads.changed || disk.hasLateReads) this.#followThreads();
  }

  async #afterRun(): Promise<void> {
    const hadChores = this.#hasChores;
    while (this.#hasChores && this.#helper.isOpen && !this.#host.isBusy() && !this.#isOver)
      this.#take((await this.#helper.ask('disk_chores', {})) ?? { changed: [], hasChores: false });
    if (this.#host.isBusy()) this.#whenIdle('afterRun', () => this.#afterRun());
    else await this.checkDisk(hadChores || !this.#watch);
    // Chores bring the digests that the record keeps.
    if (hadChores && !this.#isOver) this.#host.changed();
  }

  #followThreads(): void {
    this.#whenIdle('threads', async () => {
      await Promise.all([this.#takeInCallbacks(), this.#takeInLateReads()]);
      this.#host.changed();
    });
  }

  async #takeInLateReads(): Promise<void> {
    const late = this.#helper.isOpen && (await this.#helper.ask('outside.take_late_reads', {}));
    if (!late || late.reads.length === 0 || this.#isOver) return;
    this.#take(late.news);
    this.#watch?.add(late.places);
    this.#state.takeLateReads(late.reads);
    // A file may have changed before its watch began.
    this.#whenIdle('afterRun', () => this.#afterRun());
  }

  #whenIdle(wait: Wait, work: () => unknown): void {
    this.#soon(wait, () => (this.#host.isBusy() ? this.#whenIdle(wait, work) : work()));
  }

  /** Does nothing if such a wait has already begun. */
  #soon(wait: Wait, work: () => unknown): void {
    if (this.#timers.has(wait) || this.#isOver) return;
    const start = () => {
      this.#timers.delete(wait);
      work();
    };
    this.#timers.set(wait, setTimeout(start, WAITS_MS[wait]));
  }

  #cancel(wait: Wait): void {
    clearTimeout(this.#timers.get(wait));
    this.#timers.delete(wait);
  }
}
