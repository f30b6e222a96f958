import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { windows } from '../../system/environment.ts';
import { logFault } from '../../system/errors.ts';
import { type Channel, type JupyterMessage, SESSION } from '../protocol/message.ts';

const PORT_NAMES = ['shell_port', 'control_port', 'stdin_port', 'iopub_port', 'hb_port'] as const;
const DELIMITER = Buffer.from('<IDS|MSG>');
/** A socket's path may be 103 bytes long on macOS. */
const LONGEST_IPC_PATH = 100;
const WAITING_MESSAGES = 32;
/** In a flood there is always a next message, and an interrupt from the page has to get its turn. */
const TURN_MS = 5;
const ENDING_MS = 1000;

/** What a kernel's connection file holds. */
export type ConnectionInfo = Record<(typeof PORT_NAMES)[number], number> & {
  readonly transport: 'ipc' | 'tcp';
  readonly ip: string;
  readonly key: string;
  readonly signature_scheme: 'hmac-sha256';
};

export interface Sockets {
  send(message: JupyterMessage): void;
  close(): void;
}

async function freePorts(): Promise<number[]> {
  const servers = PORT_NAMES.map(() => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** Sockets in the private `folder` are faster than ports, and no other user can listen to them. */
export async function newConnectionInfo(folder: string, kernelHasIpc: boolean): Promise<ConnectionInfo> {
  const path = join(folder, 'k');
  const ipc = kernelHasIpc && !windows && Buffer.byteLength(path) <= LONGEST_IPC_PATH;
  const ports = ipc ? [1, 2, 3, 4, 5] : await freePorts();
  return {
    ...Object.fromEntries(PORT_NAMES.map((name, index) => [name, ports[index]])),
    transport: ipc ? 'ipc' : 'tcp',
    ip: ipc ? path : '127.0.0.1',
    key: randomBytes(32).toString('hex'),
    signature_scheme: 'hmac-sha256',
  } as ConnectionInfo;
}

function sign(key: string, parts: readonly Buffer[]): Buffer {
  const hmac = createHmac('sha256', key);
  for (const part of parts) hmac.update(part);
  return Buffer.from(hmac.digest('hex'));
}

export function toFrames(
  key: string,
  { header, parent_header, metadata, content, buffers = [] }: JupyterMessage,
): Uint8Array[] {
  const parts = [header, parent_header, metadata, content].map((part) => Buffer.from(JSON.stringify(part)));
  return [DELIMITER, sign(key, parts), ...parts, ...buffers];
}

/** Gives nothing for frames that are not a message signed with `key`. */
export function fromFrames(key: string, channel: Channel, frames: readonly Buffer[]): JupyterMessage | undefined {
  const start = frames.findIndex((frame) => frame.equals(DELIMITER));
  const [signature, ...parts] = frames.slice(start + 1, start + 6);
  const expected = sign(key, parts);
  if (signature?.length !== expected.length || !timingSafeEqual(signature, expected)) return undefined;
  try {
    const [header, parent, metadata, content] = parts.map((part) => JSON.parse(part.toString()) ?? {});
    return {
      channel,
      header,
      parent_header: parent,
      metadata,
      content,
      ...(frames.length > start + 6 && { buffers: frames.slice(start + 6) }),
    };
  } catch (error) {
    // The parser's own message would quote the output.
    logFault(`read a kernel's message on ${channel}`, (error as Error).name);
    return undefined;
  }
}

/** A kernel that `waits` holds its output back while Sayso is behind. Any other would drop it, so all of that is taken in. */
export async function openSockets(
  info: ConnectionInfo,
  received: (message: JupyterMessage) => void,
  waits = false,
  limit?: { readonly bytes: number; onExcess(): void },
): Promise<Sockets> {
  const { Dealer, Subscriber } = await import('zeromq');
  const options = {
    linger: 0,
    reconnectInterval: 5,
    receiveHighWaterMark: waits ? WAITING_MESSAGES : 0,
    maxMessageSize: limit ? 2 * limit.bytes : -1,
  };
  let room = limit?.bytes ?? Infinity;
  // The kernel finds the stdin socket by the identity of the shell socket.
  const dealer = () => new Dealer({ ...options, sendHighWaterMark: 0, routingId: SESSION });
  const sockets = { shell: dealer(), control: dealer(), stdin: dealer(), iopub: new Subscriber(options) };
  sockets.iopub.subscribe();
  // ZeroMQ only hangs up on a message that is too large. So does a kernel that ends, but then these are soon closed.
  for (const socket of limit ? Object.values(sockets) : [])
    socket.events.on('disconnect', () => setTimeout(() => socket.closed || limit?.onExcess(), ENDING_MS).unref());

  const listen = async (channel: Channel) => {
    const port = info[`${channel}_port`];
    sockets[channel].connect(info.transport === 'ipc' ? `ipc://${info.ip}-${port}` : `tcp://${info.ip}:${port}`);
    let worked = 0;
    for await (const frames of sockets[channel]) {
      const began = performance.now();
      for (const frame of frames) room -= frame.length;
      if (room < 0) return limit?.onExcess();
      const message = fromFrames(info.key, channel, frames);
      if (message) received(message);
      worked += performance.now() - began;
      if (worked < TURN_MS) continue;
      worked = 0;
      await setImmediate();
    }
  };
  for (const channel of ['iopub', 'stdin', 'control', 'shell'] as const) void listen(channel);

  // A socket takes one send at a time.
  let sending = Promise.resolve();
  return {
    send(message) {
      if (message.channel === 'iopub') return;
      const socket = sockets[message.channel];
      sending = sending
        .then(() => socket.send(toFrames(info.key, message)))
        .catch((error) => {
          if (!socket.closed) logFault('send a message to a kernel', error);
        });
    },
    close() {
      for (const socket of Object.values(sockets)) if (!socket.closed) socket.close();
    },
  };
}
