import { pathToFileURL } from 'node:url';
import type { HeadlessViews } from '../../protocol/headless.ts';
import { packagePath } from '../../system/package-root.ts';

/** What the views take from a browser's globals. */
const GLOBALS = ['window', 'document', 'DOMParser', 'DocumentFragment', 'Text', 'CSSStyleSheet'] as const;

let loading: Promise<HeadlessViews> | undefined;

/** The page's own exporter and diffs, on a DOM that runs no script and loads nothing. */
export function loadViews(): Promise<HeadlessViews> {
  loading ??= load();
  return loading;
}

async function load(): Promise<HeadlessViews> {
  const { JSDOM, VirtualConsole } = await import('jsdom');
  // Otherwise it would complain of each style sheet in an output that it can't read.
  const { window } = new JSDOM('<!doctype html>', { virtualConsole: new VirtualConsole() });
  for (const name of GLOBALS) Object.assign(globalThis, { [name]: window[name] });
  return (await import(pathToFileURL(packagePath('dist/server/views.js')).href)).views;
}
