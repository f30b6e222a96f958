// A kernelspec is a program, and to read a notebook needs no one's yes. So the views that Sayso opens start no kernel.

import type { ISessionContext } from '@jupyterlab/apputils';

const initialized = new WeakMap<ISessionContext, Promise<void>>();

/** For a session that has only just been made. It still joins a kernel that is running already. */
export function startOnFirstRun(session: ISessionContext): void {
  if (session.isReady || initialized.has(session)) return;
  // The first run gets the notebook's kernel, or else the default one, and no dialog asks which.
  session.kernelPreference = { ...session.kernelPreference, shouldStart: false, autoStartDefault: true };
  // ipywidgets gives up for good on a view whose session is ready and has no kernel. So this one is not ready until it
  // has one, like a session whose dialog of kernels is still open.
  initialized.set(session, session.ready);
  const value = new Promise<void>((resolve) => session.sessionChanged.connect(() => resolve()));
  Object.defineProperty(session, 'ready', { value });
}

/** Resolves once the session has a kernel, or has failed to start one. */
export async function ensureKernel(session: ISessionContext): Promise<void> {
  await (initialized.get(session) ?? session.ready);
  if (session.hasNoKernel) await session.startKernel();
  // The person's run may have begun to start it.
  if (!session.hasNoKernel) await session.ready;
}
