import { KNOCK_MS } from '../../core/outside/handshake.ts';
import { type Credential, readCode } from '../../core/outside/pairing-code.ts';
import { listen, onComingToFront, stopAll } from '../../ui/listening.ts';
import type { Host } from '../host.ts';
import { dial } from './dial.ts';
import { NotReached } from './obstacles.ts';
import { noteVisit } from './place.ts';
import { Visit } from './visit.ts';

const QUICK_KNOCKS = 5;
/** The tab that finds a relay tells this site's others. */
const relayFound = new BroadcastChannel('sayso.relay-found');

/** Exchanges a code for a pairing. */
export async function redeem(code: string): Promise<{ name: string; credential: Credential }> {
  noteVisit();
  const offered = readCode(code);
  const { socket, name, key } = await dial(offered).catch((error: unknown) => {
    const isRefused = error instanceof NotReached && error.kind === 'refused';
    throw isRefused ? new Error('That code is wrong, used or too old. Ask the agent for a new one.') : error;
  });
  socket.close();
  return { name, credential: { port: offered.port, secret: key } };
}

/** Keeps this page connected for one paired agent, whenever the relay runs. */
export class Link {
  readonly name: string;
  readonly credential: Credential;
  /** Why the relay can't be reached, where that is more than its not running. */
  problem: string | undefined;
  readonly #host: Host;
  readonly #onChange: () => void;
  #visit: Visit | undefined;
  #isRevoked = false;
  /** Since it was last connected. */
  #knocks = 0;

  constructor(host: Host, name: string, credential: Credential, onChange: () => void) {
    this.name = name;
    this.credential = credential;
    this.#host = host;
    this.#onChange = onChange;
    void this.#keepUp();
  }

  get isConnected(): boolean {
    return this.#visit?.hasAgents ?? false;
  }

  revoke(): void {
    this.#isRevoked = true;
    this.#visit?.revoke();
  }

  async #keepUp(): Promise<void> {
    // Before that, the page can't say which notebooks it has.
    await this.#host.jupyter.app.restored;
    while (!this.#isRevoked) {
      await this.#serve().catch((error: NotReached) =>
        this.#report(error.kind === 'absent' ? undefined : error.message),
      );
      await pause(++this.#knocks < QUICK_KNOCKS ? KNOCK_MS.first : KNOCK_MS.later);
    }
  }

  async #serve(): Promise<void> {
    const { socket } = await dial(this.credential);
    this.#knocks = 0;
    relayFound.postMessage(null);
    this.#report(undefined);
    this.#visit = new Visit(this.#host, this.name, socket, this.#onChange);
    if (this.#isRevoked) this.#visit.revoke();
    await this.#visit.over;
  }

  #report(problem: string | undefined): void {
    if (problem === this.problem) return;
    this.problem = problem;
    this.#onChange();
  }
}

/** Ends early where a relay is likely to be there now. */
function pause(ms: number): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      stop();
      clearTimeout(timer);
      resolve();
    };
    const stop = stopAll([onComingToFront(end), listen(relayFound, ['message'], end)]);
    const timer = setTimeout(end, ms);
  });
}
