import { reveal, useFront } from '../bridge.ts';
import { frontSession } from './store.ts';

export function followLink(href: string): void {
  const cellId = /^cell:(.*)/.exec(href)?.[1];
  const notebookPath = frontSession()?.notebookPath ?? useFront.getState().notebookPath;
  if (cellId === undefined) void import('../files/links.ts').then(({ openLink }) => openLink(href));
  else if (notebookPath) reveal.emit({ notebookPath, cellId });
}
