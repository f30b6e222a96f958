import { report } from '../attempt.ts';
import { reveal, useFront } from '../bridge.ts';
import { call } from '../connection.ts';
import { frontSession } from './store.ts';

export function followLink(href: string): void {
  const cellId = /^cell:(.*)/.exec(href)?.[1];
  if (cellId === undefined) void import('../files/links.ts').then(({ openLink }) => openLink(href));
  else showCell(cellId).catch(report);
}

async function showCell(cellId: string): Promise<void> {
  const session = frontSession();
  const found = session && (await call('session.findCell', { sessionId: session.id, cellId }));
  const notebookPath = found ?? session?.notebookPath ?? useFront.getState().notebookPath;
  if (notebookPath) reveal.emit({ notebookPath, cellId });
}
