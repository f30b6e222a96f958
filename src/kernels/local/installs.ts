import { stripVTControlCharacters } from 'node:util';
import { SaysoError } from '../../core/errors.ts';
import { type Listenable, Signal } from '../../core/signal.ts';
import { type ProcessCommand, type Program, startProcess } from './process.ts';

/** One installation of ipykernel. */
export interface Install {
  /** The end of what the installer has printed so far. */
  readonly progress: Listenable<string>;
  /** Rejects with ABORTED if it is cancelled. */
  readonly done: Promise<void>;
  cancel(): void;
}

const SHOWN_CHARACTERS = 4000;
/** Time for an installer to roll back what it has begun. */
const CANCEL_GRACE_MS = 5000;

function startInstall(commands: readonly ProcessCommand[]): Install {
  const progress = new Signal<string>();
  let log = '';
  let cancelled = false;
  let running: Program | undefined;

  const show = (text: string): void => {
    log = (log + stripVTControlCharacters(text).replace(/\r\n?/g, '\n')).slice(-SHOWN_CHARACTERS);
    progress.emit(log);
  };
  const cancel = (): void => {
    cancelled = true;
    running?.signal('SIGINT');
    void running?.stop(CANCEL_GRACE_MS);
  };
  const runAll = async (): Promise<void> => {
    for (const command of commands) {
      running = await startProcess({ ...command, title: 'The installer', stdio: ['ignore', 'pipe', 'pipe'] });
      if (cancelled) cancel();
      const { stdout, stderr } = running.child;
      for (const stream of [stdout, stderr]) stream?.setEncoding('utf8').on('data', show);
      const end = await running.ended;
      if (cancelled) throw new SaysoError('ABORTED', 'The installation was cancelled.');
      if (running.child.exitCode !== 0) throw new SaysoError('KERNEL_UNAVAILABLE', end);
    }
  };
  return { progress, done: runAll(), cancel };
}

/** The installations under way, one at most for each environment. */
export class Installs {
  readonly #byId = new Map<string, Install>();

  /** Gives the one that is under way, if there is one. */
  start(id: string, commands: readonly ProcessCommand[]): Install {
    const install = this.#byId.get(id) ?? startInstall(commands);
    const forget = () => this.#byId.delete(id);
    this.#byId.set(id, install);
    install.done.then(forget, forget);
    return install;
  }

  async cancelAll(): Promise<void> {
    const installs = [...this.#byId.values()];
    for (const { cancel } of installs) cancel();
    await Promise.allSettled(installs.map(({ done }) => done));
  }
}
