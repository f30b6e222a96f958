import type { Agent } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import {
  type Kernel,
  KernelAPI,
  KernelConnection,
  type KernelMessage,
  type ServerConnection,
} from '@jupyterlab/services';
import { WebSocket } from 'ws';
import { logFault } from '../../system/errors.ts';
import { type JupyterMessage, SESSION } from '../protocol/message.ts';
import type { TransportListener } from '../protocol/transport.ts';
import type { JupyterServer } from './address.ts';
import { explain, headersFor, settingsFor } from './api.ts';

const RETRY_MS = { first: 250, longest: 5000 };
/** How often a quiet line is tried. A server says nothing when it culls a kernel, nor a tunnel when it dies. */
const CHECK_MS = 15_000;
/** A server that answers, and lets no WebSocket through this many times, is behind a proxy that never will. */
const FIRST_TRIES = 3;
const GONE = 'The kernel is gone from the Jupyter server.';

function toBytes(buffer: ArrayBuffer | ArrayBufferView): Uint8Array {
  return ArrayBuffer.isView(buffer)
    ? new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.byteLength)
    : new Uint8Array(buffer);
}

function socketClassFor(server: JupyterServer, agent: Agent | false): ServerConnection.ISettings['WebSocket'] {
  class CheckedSocket extends WebSocket {
    constructor(url: string, protocols: string[]) {
      super(url, protocols, { agent, headers: headersFor(server), maxPayload: 0, handshakeTimeout: 6 * CHECK_MS });
      let heard = true;
      const hear = (): void => {
        heard = true;
      };
      const checking = setInterval(() => {
        if (this.readyState !== WebSocket.OPEN) return;
        if (heard) this.ping();
        else this.terminate();
        heard = false;
      }, CHECK_MS).unref();
      this.once('upgrade', ({ socket }) => this.once('open', () => socket.on('data', hear)));
      this.once('close', () => clearInterval(checking));
    }
  }
  return CheckedSocket as unknown as ServerConnection.ISettings['WebSocket'];
}

/**
 * A kernel's WebSocket, held by JupyterLab's client. It comes back after a break of any length, and the server then
 * replays what it kept meanwhile.
 */
export class KernelLine {
  readonly #server: JupyterServer;
  readonly #listener: TransportListener;
  readonly #connection: Kernel.IKernelConnection;
  readonly #checking: NodeJS.Timeout;
  readonly #unsent: JupyterMessage[] = [];
  #hasConnected = false;
  #failures = 0;
  #closed = false;

  constructor(server: JupyterServer, agent: Agent | false, model: Kernel.IModel, listener: TransportListener) {
    this.#server = server;
    this.#listener = listener;
    const usual = settingsFor(server);
    const { serialize, deserialize } = usual.serializer;
    const serializer = {
      serialize,
      deserialize: (data: ArrayBuffer, protocol?: string) => this.#take(deserialize(data, protocol)),
    };
    const serverSettings = { ...usual, serializer, WebSocket: socketClassFor(server, agent) };
    // The library asks for the model when a socket fails to open, and would pause for up to 30 s if that failed too.
    const kernelAPIClient = Object.assign(new KernelAPI.KernelAPIClient({ serverSettings }), {
      getModel: () => this.#awaitServer(model),
    });
    const options = { handleComms: false, clientId: SESSION, kernelInfoTimeout: 0 };
    this.#connection = new KernelConnection({ model, serverSettings, kernelAPIClient, ...options });
    this.#connection.connectionStatusChanged.connect((_, status) => this.#follow(status));
    this.#checking = setInterval(() => this.#isThere(model), CHECK_MS).unref();
  }

  send(message: JupyterMessage): void {
    if (this.#connection.connectionStatus !== 'connected') {
      this.#unsent.push(message);
      return;
    }
    // Of a view, the library sends all that lies under it.
    const buffers = message.buffers?.map((view) => new Uint8Array(view).buffer) ?? [];
    this.#connection.sendShellMessage({ ...message, buffers } as unknown as KernelMessage.IShellMessage).dispose();
  }

  close(): void {
    this.#closed = true;
    clearInterval(this.#checking);
    this.#connection.dispose();
  }

  #end(reason: string): void {
    if (this.#closed) return;
    this.close();
    this.#listener.ended(reason);
  }

  /** Messages are taken as they are decoded. The library would throw at any field that a kernel leaves out. */
  #take(decoded: KernelMessage.IMessage): KernelMessage.IMessage {
    const message = { ...decoded, buffers: decoded.buffers?.map(toBytes) } as unknown as JupyterMessage;
    const state = message.header.msg_type === 'status' && message.content.execution_state;
    if (state === 'restarting' || state === 'dead') this.#end('The kernel died on the Jupyter server.');
    else if (message.header.msg_type === 'shutdown_reply') this.#end(GONE);
    else this.#listener.received(message);
    const header = { ...decoded.header, username: '', version: '', session: SESSION };
    return { channel: 'control', header, parent_header: {}, metadata: {}, content: {} };
  }

  #follow(status: Kernel.ConnectionStatus): void {
    if (this.#closed) return;
    if (status === 'connected') {
      for (const message of this.#unsent.splice(0)) this.send(message);
      if (this.#hasConnected) this.#listener.mended();
      this.#hasConnected = true;
      return;
    }
    this.#tellOfBreak();
    // The library gives up after some tries, and at once when a proxy closes the socket politely.
    if (status === 'disconnected') setTimeout(() => this.#reconnect(), RETRY_MS.first);
  }

  #tellOfBreak(cause = `The connection to ${this.#server.url} was lost.`): void {
    if (this.#closed || !this.#hasConnected || this.#connection.connectionStatus === 'connected') return;
    this.#listener.broke(`${cause} Reconnecting…`);
  }

  #reconnect(): void {
    // A failure comes back as a change of status.
    if (!this.#closed) this.#connection.reconnect().catch(() => {});
  }

  async #awaitServer(model: Kernel.IModel): Promise<Kernel.IModel> {
    let pause = RETRY_MS.first;
    while (!this.#closed && !(await this.#isThere(model))) {
      await delay(pause, undefined, { ref: false });
      pause = Math.min(2 * pause, RETRY_MS.longest);
    }
    if (!this.#hasConnected && ++this.#failures >= FIRST_TRIES) {
      this.#end(`The Jupyter server at ${this.#server.url} started a kernel, but lets no WebSocket through to it.`);
    }
    return model;
  }

  /** Only the server's word on the kernel itself ends the line. A hub that restarts can answer anything else. */
  async #isThere({ id }: Kernel.IModel): Promise<boolean> {
    try {
      const model = await KernelAPI.getKernelModel(id, this.#connection.serverSettings);
      if (model && model.execution_state !== 'dead') return true;
      this.#end(GONE);
    } catch (error) {
      const trouble = explain(this.#server, error);
      logFault('check on a kernel', trouble);
      this.#tellOfBreak(trouble.message);
    }
    return false;
  }
}
