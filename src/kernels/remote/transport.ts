import { spawn } from 'node:child_process';
import { KernelAPI } from '@jupyterlab/services';
import { inheritedEnvironment } from '../../system/environment.ts';
import { logFault } from '../../system/errors.ts';
import { agentFor } from '../../system/fetching.ts';
import { packagePath } from '../../system/package-root.ts';
import type { Transport, TransportListener } from '../protocol/transport.ts';
import type { JupyterServer } from './address.ts';
import { endKernel, explain, settingsFor } from './api.ts';
import { KernelLine } from './line.ts';
import type { ReaperTask } from './reaper.ts';

function startReaper(task: ReaperTask): () => void {
  const reaper = spawn(process.execPath, [packagePath('dist/server/kernel-reaper.js')], {
    env: inheritedEnvironment(),
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  const report = (error: Error): void => logFault('see to it that a kernel on a server ends with Sayso', error);
  reaper.on('error', report).unref();
  reaper.stdin.on('error', report).write(JSON.stringify(task));
  return () => reaper.kill();
}

/** Starts the kernelspec `name` on a server, in the folder `path` under the server's root if there is one. */
export async function connectRemote(
  server: JupyterServer,
  start: { readonly name: string; readonly path: string },
  listener: TransportListener,
): Promise<Transport> {
  const fail = (error: unknown): never => {
    throw explain(server, error);
  };
  const settings = settingsFor(server);
  const agent = await agentFor(server.url);
  const model = await KernelAPI.startNew(start, settings).catch(fail);
  const dismissReaper = startReaper({ server, kernelId: model.id });
  const line = new KernelLine(server, agent, model, listener);
  return {
    send: (message) => line.send(message),
    interrupt: () => KernelAPI.interruptKernel(model.id, settings).catch(fail),
    async close() {
      line.close();
      if (await endKernel(server, model.id)) dismissReaper();
    },
  };
}
