import { setTimeout as sleep } from 'node:timers/promises';
import { KNOCK_MS } from '../../core/outside/handshake.ts';
import { Signal } from '../../core/signal.ts';
import type { PairedPage } from './paired-page.ts';
import type { Pairing, Pairings } from './pairings.ts';

/** Time for a page that is being reloaded to come back. */
const RETURN_MS = 10_000;
/** Time for a page to get from its knock to its hello. */
const GREETING_MS = 1000;

/** Which pages and which agents are there. An agent meets only the pages that are paired with its name. */
export class Switchboard {
  readonly pairings: Pairings;
  readonly pageCame = new Signal();
  readonly #pages = new Set<PairedPage>();
  /** Agents' names, by id. */
  readonly #agents = new Map<string, string>();
  /** Resolves once each open tab has found a relay that has just started. */
  readonly #gathered: Promise<unknown> | undefined;

  constructor(pairings: Pairings) {
    this.pairings = pairings;
    const sites = new Set(pairings.all.map(({ origin }) => origin)).size;
    // The first of a site's tabs to come calls the others.
    const firstCame = sites === 1 ? [new Promise<void>((resolve) => this.pageCame.on(resolve))] : [];
    const allKnocked = () => Promise.race([sleep(KNOCK_MS.later, undefined, { ref: false }), ...firstCame]);
    this.#gathered = sites > 0 ? allKnocked().then(() => sleep(GREETING_MS)) : undefined;
  }

  addPage(page: PairedPage): void {
    const { name, secret } = page.pairing;
    page.closed.on(() => this.#pages.delete(page));
    page.revoked.on(() => {
      for (const each of this.pagesOf(name)) if (each.pairing.secret === secret) each.dismiss();
      this.pairings.remove(page.pairing);
    });
    page.ready.on(() => {
      this.#pages.add(page);
      this.#tellPages(name);
      this.pageCame.emit();
    });
  }

  /** Until the result is called. */
  addAgent(id: string, name: string): () => void {
    this.#agents.set(id, name);
    this.#tellPages(name);
    return () => {
      this.#agents.delete(id);
      this.#tellPages(name);
    };
  }

  /** Those with a notebook first, and among them the one that the person was in last. */
  pagesOf(name: string, origin?: string): PairedPage[] {
    const hasNotebook = ({ place }: PairedPage): number => Math.sign(place.paths.length);
    return [...this.#pages]
      .filter(({ pairing }) => isFor(pairing, name, origin))
      .sort((a, b) => hasNotebook(b) - hasNotebook(a) || b.place.visitedAt - a.place.visitedAt);
  }

  isPaired(name: string, origin?: string): boolean {
    return this.pairings.all.some((pairing) => isFor(pairing, name, origin));
  }

  /** Resolves once the agent's pages are there, or it is plain that none will come. */
  async awaitPages(name: string, origin: string | undefined): Promise<void> {
    await Promise.all([this.#gathered, this.#awaitReturn(name, origin)]);
  }

  async #awaitReturn(name: string, origin: string | undefined): Promise<void> {
    if (this.pagesOf(name, origin).length > 0 || !this.isPaired(name, origin)) return;
    await new Promise<void>((resolve) => {
      const finish = (): void => {
        stop();
        clearTimeout(timer);
        resolve();
      };
      const stop = this.pageCame.on(() => this.pagesOf(name, origin).length > 0 && finish());
      const timer = setTimeout(finish, RETURN_MS);
    });
  }

  #tellPages(name: string): void {
    const agentIds = [...this.#agents].flatMap(([id, its]) => (its === name ? id : []));
    for (const page of this.pagesOf(name)) page.send({ kind: 'agents', agentIds });
  }
}

/** With no origin, any will do. */
function isFor(pairing: Pairing, name: string, origin = pairing.origin): boolean {
  return pairing.name === name && pairing.origin === origin;
}
