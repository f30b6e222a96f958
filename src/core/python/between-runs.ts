import type { Resource } from '../dataflow/resource.ts';
import type { TrackerHost } from '../running/tracker.ts';
import { DiskWatch } from './disk-watch.ts';
import type { KernelState } from './kernel-state.ts';
import type { Observation } from './observation.ts';

/** Lets a program that writes in several steps finish, and a run's next cell go first. */
const SETTLE_MS = 40;
/** A kernel that takes longer than this to look at a file is running a cell. */
const PATIENCE_MS = 300;
const THREADS_MS = 500;

type Timer = ReturnType<typeof setTimeout>;

/** Finds out about changes that are no cell's doing: to files, and by threads. With neither, it does nothing. */
export class BetweenRuns {
  readonly #state: KernelState;
  readonly #host: TrackerHost;
  readonly #watch: DiskWatch | undefined;
  readonly #timers = new Map<string, Timer>();
  /** The files that have had an event since the helper last looked. */
  readonly #suspects = new Set<Resource>();
  #isChecking = false;
  #isOver = false;

  constructor(state: KernelState, host: TrackerHost) {
    this.#state = state;
    this.#host = host;
    this.#watch = host.watchFolder && new DiskWatch(host.watchFolder, (files) => this.#hear(files));
    state.observed.on((observation) => this.#afterCell(observation));
  }

  async check(thorough = true): Promise<void> {
    if (this.#isChecking) return this.#soon('check', SETTLE_MS, () => this.check());
    this.#isChecking = true;
    const suspects = [...this.#suspects];
    const places = await this.#state.checkDisk(thorough);
    this.#isChecking = false;
    if (this.#isOver) return;
    for (const file of suspects) this.#suspects.delete(file);
    if (places) this.#watch?.replace(places);
    this.#host.changed();
  }

  dispose(): void {
    this.#isOver = true;
    this.#watch?.replace([]);
    for (const timer of this.#timers.values()) clearTimeout(timer);
  }

  #hear(files: readonly Resource[]): void {
    for (const file of files) this.#suspects.add(file);
    this.#soon('check', SETTLE_MS, () => this.check());
    this.#soon('doubt', PATIENCE_MS, () => {
      if (!this.#isChecking || this.#suspects.size === 0) return;
      this.#state.memory.disk.doubt([...this.#suspects]);
      this.#host.changed();
    });
  }

  #afterCell({ disk, threads }: Observation): void {
    this.#watch?.add(disk.places);
    this.#whenIdle('after run', SETTLE_MS, () => this.#afterRun());
    if (threads.atWork) this.#followThreads();
  }

  async #afterRun(): Promise<void> {
    const hadChores = this.#state.hasChores;
    while (this.#state.hasChores && !this.#host.isBusy() && !this.#isOver) await this.#state.doChores();
    if (this.#host.isBusy()) this.#whenIdle('after run', SETTLE_MS, () => this.#afterRun());
    else await this.check(hadChores || !this.#watch);
  }

  #followThreads(): void {
    this.#whenIdle('threads', THREADS_MS, async () => {
      await this.#state.takeInCallbacks();
      this.#host.changed();
      if (this.#state.hasThreads) this.#followThreads();
    });
  }

  #whenIdle(name: string, ms: number, work: () => unknown): void {
    this.#soon(name, ms, () =>
      this.#host.isBusy() ? this.#whenIdle(name, Math.max(ms, THREADS_MS / 2), work) : work(),
    );
  }

  /** Does nothing if work of that name is already waiting. */
  #soon(name: string, ms: number, work: () => unknown): void {
    if (this.#timers.has(name) || this.#isOver) return;
    const start = () => {
      this.#timers.delete(name);
      work();
    };
    this.#timers.set(name, setTimeout(start, ms));
  }
}
