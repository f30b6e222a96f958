import { FRAME_PATHS, FRAME_SANDBOX, type FromFrame, type ToFrame } from '../../../protocol/frame.ts';
import { usePreferences } from '../../settings/preferences.ts';

export type Post = (message: ToFrame) => void;

interface FrameListener {
  /** The frame is empty and listens. This comes again if it is moved in the page, which reloads it. */
  ready(post: Post): void;
  /** A frame's own script can send anything at all. */
  received(message: FromFrame, post: Post): void;
}

/** Loads an output's frame into `iframe`, and talks to it over a channel of its own. Returns what ends that. */
export function linkFrame(iframe: HTMLIFrameElement, sealed: boolean, listener: FrameListener): () => void {
  const path = sealed ? FRAME_PATHS.sealed : FRAME_PATHS.open;
  let disconnect = (): void => {};
  const connect = (): void => {
    disconnect();
    if (!iframe.contentWindow) return;
    const { port1: port, port2 } = new MessageChannel();
    const post: Post = (message) => port.postMessage(message);
    port.onmessage = ({ data }) => listener.received(Object(data), post);
    iframe.contentWindow.postMessage(path, '*', [port2]);
    const sendTheme = () =>
      iframe.isConnected ? post({ type: 'theme', theme: usePreferences.getState().theme }) : disconnect();
    const unsubscribe = usePreferences.subscribe(sendTheme);
    disconnect = () => {
      unsubscribe();
      port.close();
    };
    sendTheme();
    listener.ready(post);
  };
  iframe.addEventListener('load', connect);
  iframe.setAttribute('sandbox', FRAME_SANDBOX);
  iframe.src = path;
  return () => {
    iframe.removeEventListener('load', connect);
    disconnect();
  };
}

const LARGEST = 20_000;

export function withinBounds(pixels: unknown): number {
  return typeof pixels === 'number' && pixels > 0 ? Math.min(Math.ceil(pixels), LARGEST) : 0;
}
