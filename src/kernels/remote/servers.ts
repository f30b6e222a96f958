import { setTimeout as delay } from 'node:timers/promises';
import { SaysoError } from '../../core/errors.ts';
import { sameJson } from '../../core/json.ts';
import { normalLanguage } from '../../core/notebook/language.ts';
import { logFault } from '../../system/errors.ts';
import { pathFrom } from '../../system/real-path.ts';
import type { KernelCandidate, KernelspecName } from '../candidate.ts';
import { type JupyterServer, readAddress } from './address.ts';

/** With its kernels as they were last seen, so that a notebook opens at once, even while the server is away. */
export interface KnownServer extends JupyterServer {
  readonly kernelspecs: readonly KernelspecName[];
}

export interface ServerStore {
  read(): readonly KnownServer[];
  write(servers: readonly KnownServer[]): void;
}

/** How long the picker waits for a server's latest kernels. */
const REFRESH_MS = 1500;

/** The Jupyter servers that the person has named or added. Their tokens go to those servers and nowhere else. */
export class JupyterServers {
  readonly #root: string;
  readonly #store: ServerStore;
  readonly #away = new Set<string>();
  #default: KnownServer | undefined;

  constructor(root: string, store: ServerStore = { read: () => [], write: () => {} }) {
    this.#root = root;
    this.#store = store;
  }

  /** The addresses of those that were added. */
  get added(): string[] {
    return this.#store.read().map(({ url }) => url);
  }

  async makeDefault(address: string, token?: string): Promise<void> {
    this.#default = await visit(address, token).catch((error: unknown) => {
      if (!(error instanceof SaysoError) || ![401, 403].includes(Number(error.details.status))) throw error;
      throw new SaysoError(error.code, `${error.message} Put the right one in JUPYTER_TOKEN.`);
    });
  }

  /** Gives the server's own address. Adding one again changes its token. */
  async add(address: string, token: string): Promise<string> {
    const server = await visit(address, token);
    this.#store.write([...this.#store.read().filter(({ url }) => url !== server.url), server]);
    if (this.#default?.url === server.url) this.#default = server;
    this.#away.delete(server.url);
    return server.url;
  }

  remove(url: string): void {
    this.#store.write(this.#store.read().filter((server) => server.url !== url));
  }

  /** Asks each server for its kernels. */
  async refresh(): Promise<void> {
    const asking = this.#all().map((server) =>
      this.#ask(server).catch((error) => {
        this.#away.add(server.url);
        logFault('list kernels', error);
      }),
    );
    await Promise.race([Promise.all(asking), delay(REFRESH_MS, undefined, { ref: false })]);
  }

  candidates(): KernelCandidate[] {
    return this.#all().flatMap((server) => server.kernelspecs.map((spec) => this.#candidate(server, spec)));
  }

  #all(): KnownServer[] {
    const named = this.#default;
    return [...(named ? [named] : []), ...this.#store.read().filter(({ url }) => url !== named?.url)];
  }

  async #ask(server: KnownServer): Promise<void> {
    const kernelspecs = await (await import('./api.ts')).listKernelspecs(server);
    const renewed = (known: KnownServer) => (known.url === server.url ? { ...known, kernelspecs } : known);
    this.#away.delete(server.url);
    if (sameJson(kernelspecs, server.kernelspecs)) return;
    this.#default &&= renewed(this.#default);
    if (this.added.includes(server.url)) this.#store.write(this.#store.read().map(renewed));
  }

  #candidate({ url }: KnownServer, kernelspec: KernelspecName): KernelCandidate {
    const present = (): KnownServer => {
      const server = this.#all().find((known) => known.url === url);
      if (!server) throw new Error(`The Jupyter server at ${url} was removed. Add it again, or pick another kernel.`);
      return server;
    };
    return {
      choice: {
        id: `server:${url}${kernelspec.name}`,
        label: `${kernelspec.display_name} on ${new URL(url).host}`,
        language: normalLanguage(kernelspec.language),
        origin: 'server',
        detail: url,
        ...(this.#away.has(url) && { away: true }),
      },
      kernelspec,
      // The server may share the folder, and it starts Python in a way that imports from there.
      startsClean: false,
      onlyByPick: url !== this.#default?.url,
      nameOf: (directory) => pathFrom(this.#root, directory).replace(/^./s, '/$&'),
      getContents: async (path, options) => (await import('./api.ts')).getContents(present(), path, options),
      connectIn: (directory) => async (listener) => {
        const [server, path] = [present(), pathFrom(this.#root, directory)];
        return (await import('./transport.ts')).connectRemote(server, { name: kernelspec.name, path }, listener);
      },
    };
  }
}

async function visit(address: string, token?: string): Promise<KnownServer> {
  const server = readAddress(address.trim(), token);
  return (await import('./api.ts')).visit(server);
}
