import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { messageOf, SaysoError } from '../../core/errors.ts';
import { packagePath } from '../../package-root.ts';
import { inheritedEnvironment } from '../local/environment.ts';
import { type Message, SESSION } from '../protocol/message.ts';
import type { Connect, TransportListener } from '../protocol/transport.ts';
import { callServer, type JupyterServer } from './api.ts';
import type { ReaperTask } from './reaper.ts';

const RECONNECT_LIMIT_MS = 60_000;
const RECONNECT_PAUSE_MS = 500;
/** How often to ask after the kernel: a server says nothing when it culls one, or another client ends it. */
const CHECK_MS = 10_000;
const GONE = 'The kernel is gone from the Jupyter server.';

const isGone = (error: unknown) => error instanceof SaysoError && error.details.status === 404;

/** A kernel's WebSocket. It comes back after a break, and the server replays what it kept meanwhile. */
class KernelLine {
  readonly #server: JupyterServer;
  readonly #kernelPath: string;
  readonly #listener: TransportListener;
  readonly #unsent: Message[] = [];
  #socket: WebSocket | undefined;
  #closed = false;

  constructor(server: JupyterServer, kernelPath: string, listener: TransportListener) {
    this.#server = server;
    this.#kernelPath = kernelPath;
    this.#listener = listener;
  }

  async open(): Promise<void> {
    const url = `${this.#server.url.replace(/^http/, 'ws')}api/${this.#kernelPath}/channels?session_id=${SESSION}`;
    const options = { headers: this.#server.headers, maxPayload: 0, handshakeTimeout: RECONNECT_LIMIT_MS };
    const socket = new WebSocket(url, options);
    this.#socket = socket;
    // Only widgets send binary messages. An error is followed by `close`.
    socket.on('message', (data, binary) => binary || this.#receive(JSON.parse(data.toString()))).on('error', () => {});
    await once(socket, 'open');
    const checking = setInterval(() => {
      // A ping keeps proxies from closing a quiet line, and shows up one that is dead.
      socket.ping();
      this.#check().catch((error: unknown) => isGone(error) && this.#listener.ended(GONE));
    }, CHECK_MS).unref();
    socket.on('close', () => {
      clearInterval(checking);
      void this.#reconnect();
    });
    for (const message of this.#unsent.splice(0)) this.send(message);
  }

  send(message: Message): void {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
    else this.#unsent.push(message);
  }

  close(): void {
    this.#closed = true;
    this.#socket?.terminate();
  }

  #receive(message: Message): void {
    const state = message.content.execution_state;
    if (state === 'restarting' || state === 'dead') this.#listener.ended('The kernel died on the Jupyter server.');
    else if (message.header.msg_type === 'shutdown_reply') this.#listener.ended(GONE);
    else this.#listener.received(message);
  }

  async #check(): Promise<void> {
    await callServer(this.#server, 'GET', `${this.#kernelPath}?no_track_activity=1`);
  }

  async #reconnect(): Promise<void> {
    const deadline = Date.now() + RECONNECT_LIMIT_MS;
    while (!this.#closed) {
      try {
        await this.#check();
        if (!this.#closed) await this.open();
        return;
      } catch (error) {
        if (isGone(error)) return this.#listener.ended(GONE);
        if (Date.now() > deadline) return this.#listener.ended(messageOf(error));
      }
      await delay(RECONNECT_PAUSE_MS);
    }
  }
}

function startReaper(task: ReaperTask): () => void {
  const reaper = spawn(process.execPath, [packagePath('dist/server/kernel-reaper.js')], {
    env: inheritedEnvironment(),
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  }).on('error', () => {});
  reaper.stdin.on('error', () => {}).write(JSON.stringify(task));
  return () => reaper.kill();
}

/** Starts the kernelspec `name` on a server, in the folder `path` under the server's root if there is one. */
export function connectRemote(server: JupyterServer, name: string, path: string): Connect {
  return async (listener) => {
    const { id } = await callServer(server, 'POST', 'kernels', { name, path });
    const kernelPath = `kernels/${encodeURIComponent(`${id}`)}`;
    const dismissReaper = startReaper({ server, kernelPath });
    const line = new KernelLine(server, kernelPath, listener);
    const close = async () => {
      line.close();
      // It fails if the kernel or the server is gone, and then there is nothing to end.
      await callServer(server, 'DELETE', kernelPath).catch(() => {});
      dismissReaper();
    };
    await line.open().catch(async (error: unknown) => {
      await close();
      throw new Error(`The Jupyter server at ${server.url} gave no line to the kernel (${messageOf(error)}).`);
    });
    return {
      evaluates: false,
      send: (message) => line.send(message),
      interrupt: async () => void (await callServer(server, 'POST', `${kernelPath}/interrupt`)),
      close,
    };
  };
}
