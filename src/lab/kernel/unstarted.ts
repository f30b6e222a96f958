// A kernelspec is a program, and to read a notebook needs no one's yes. So the views that Sayso opens start no kernel.

import { type ISessionContext, SessionContext } from '@jupyterlab/apputils';
import { signalToPromise } from '@jupyterlab/coreutils';

const initialized = new WeakMap<ISessionContext, Promise<void>>();
const starts = new WeakMap<ISessionContext, Promise<void>>();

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
  // Where there is no kernel, JupyterLab's Restart starts the previous one, and fails if there was none.
  const get = (): string | null =>
    SessionContext.getDefaultKernel({
      specs: session.specsManager.specs,
      preference: { ...session.kernelPreference, shouldStart: true },
    });
  Object.defineProperty(session, 'prevKernelName', { get, configurable: true });
  void value.then(() => Reflect.deleteProperty(session, 'prevKernelName'));
}

/** Resolves once the session has joined or started the kernel that it opens with, if any. */
export function initialization(session: ISessionContext): Promise<void> {
  return initialized.get(session) ?? session.ready;
}

/** Resolves once the session has a kernel, or has failed to start one. Those that wait go on in the order they came. */
export function ensureKernel(session: ISessionContext, dialogs?: ISessionContext.IDialogs): Promise<void> {
  const starting = starts.get(session) ?? start(session, dialogs).finally(() => starts.delete(session));
  starts.set(session, starting);
  return starting;
}

async function start(session: ISessionContext, dialogs: ISessionContext.IDialogs | undefined): Promise<void> {
  await initialized.get(session);
  if (session.hasNoKernel && (await session.startKernel())) await dialogs?.selectKernel(session);
  // `hasNoKernel` is false as soon as one has been asked for.
  while (!session.hasNoKernel && !session.session?.kernel && !session.isDisposed)
    await Promise.race([signalToPromise(session.kernelChanged), signalToPromise(session.disposed)]);
}
