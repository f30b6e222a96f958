import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { inheritedEnvironment } from '../../system/environment.ts';
import { packagePath } from '../../system/package-root.ts';
import type { KernelCandidate } from '../candidate.ts';
import { SHUTDOWN_GRACE_MS, startProcess } from '../local/process.ts';
import { type JupyterMessage, newMessage } from '../protocol/message.ts';
import type { Connect } from '../protocol/transport.ts';
import type { EmbeddedSettings, ToSayso } from './bridge.ts';
import { inside } from './disk.ts';

function readSettings(): EmbeddedSettings {
  const { SAYSO_HOME, SAYSO_PYODIDE_URL } = process.env;
  return {
    cacheFolder: resolve(SAYSO_HOME ? join(SAYSO_HOME, 'cache') : envPaths('sayso', { suffix: '' }).cache),
    mirror: SAYSO_PYODIDE_URL ? SAYSO_PYODIDE_URL.replace(/\/*$/, '/') : undefined,
  };
}

/** Pyodide gets a process of its own, because Python code can reach all of the Node that it runs in. */
function connectEmbedded(directory: string): Connect {
  return async (listener) => {
    const kernel = await startProcess({
      argv: [process.execPath, packagePath('dist/server/embedded-kernel.js'), JSON.stringify(readSettings())],
      cwd: directory,
      // Node's options can name files to load, which it would look for in the notebook's folder.
      env: { ...inheritedEnvironment(), NODE_OPTIONS: undefined },
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    kernel.child.on('message', (message: ToSayso) => {
      if ('endReason' in message) listener.ended(message.endReason);
      else listener.received(message);
    });
    void kernel.ended.then(listener.ended);
    // A send fails only when the process is gone, which `ended` reports.
    const send = (message: JupyterMessage) => void kernel.child.send(message, () => {});
    return {
      send,
      interrupt: async () => send(newMessage('control', 'interrupt_request', {})),
      async close(busy) {
        if (!busy) send(newMessage('control', 'shutdown_request', {}));
        await kernel.stop(busy ? 0 : SHUTDOWN_GRACE_MS);
      },
    };
  };
}

export const embeddedCandidate: KernelCandidate = {
  choice: {
    id: 'embedded',
    label: 'Python 3.14 (embedded)',
    language: 'python',
    origin: 'embedded',
    detail: 'Pyodide, built into Sayso',
  },
  startsClean: true,
  nameOf: inside,
  connectIn: connectEmbedded,
};
