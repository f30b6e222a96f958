// The frame's one line to the page.

import { Signal } from '../../core/signal.ts';
import type { FrameAnswers, FrameRequest, FromFrame, ToFrame } from '../../protocol/frame.ts';

export const fromPage = new Signal<ToFrame>();
const waiting = new Map<number, (value: unknown) => void>();
let port: MessagePort | undefined;
let nextId = 0;

// The page names the path that it loaded, so a sealed frame gains nothing by going to the open one.
addEventListener('message', ({ source, data, ports }) => {
  if (port || source !== parent || data !== location.pathname || origin !== 'null' || !ports[0]) return;
  port = ports[0];
  port.onmessage = ({ data: message }: MessageEvent<ToFrame>) => {
    if (message.type !== 'answer') return fromPage.emit(message);
    waiting.get(message.id)?.(message.value);
    waiting.delete(message.id);
  };
});

export function tell(message: FromFrame): void {
  port?.postMessage(message);
}

export function ask<Asked extends FrameRequest>(request: Asked): Promise<FrameAnswers[Asked['kind']]> {
  const id = nextId++;
  tell({ type: 'ask', id, request });
  return new Promise((resolve) => waiting.set(id, resolve as (value: unknown) => void));
}

export const isRelative = (address: string): boolean => !/^(?:[a-z][\w+.-]*:|\/\/)/i.test(address);

/** `path` is as the notebook names it. */
export async function readFile(path: string): Promise<Blob> {
  const file = isRelative(path) ? await ask({ kind: 'file', path }) : await (await fetch(path)).blob();
  if (!file) throw new Error(`${path} was not read. It must be in the folder, and the cell must have run.`);
  return file;
}
