import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { windows } from '../../system/environment.ts';
import { newMessage } from '../protocol/message.ts';
import type { Connect } from '../protocol/transport.ts';
import { afterActivation } from './environment.ts';
import { Folding } from './folding.ts';
import launcher from './launcher.py?raw';
import { SHUTDOWN_GRACE_MS, startProcess } from './process.ts';
import { newConnectionInfo, openSockets } from './sockets.ts';

export interface Launch {
  /** As in a kernelspec, with `{connection_file}` in it. */
  readonly argv: readonly string[];
  readonly env: NodeJS.ProcessEnv;
  readonly interruptMode: 'signal' | 'message';
}

/** Where `-m ipykernel_launcher` is in a command that runs Python directly, or -1. */
export function ipykernelAt(argv: readonly string[]): number {
  if (!/(^|[\\/])(python|pypy)[\d.]*t?(\.exe)?$/i.test(argv[0] ?? '')) return -1;
  return argv.findIndex((word, index) => word === '-m' && /^ipykernel(_launcher)?$/.test(argv[index + 1] ?? ''));
}

/** Starts a kernel on this machine, and talks to it over ZeroMQ. */
export function connectLocal(launch: Launch, directory: string): Connect {
  return async (listener) => {
    const scratch = await mkdtemp(join(tmpdir(), 'sayso-kernel-'));
    const moduleAt = ipykernelAt(launch.argv);
    const isIpykernel = moduleAt >= 0;
    const info = await newConnectionInfo(scratch, isIpykernel);
    const connectionFile = join(scratch, 'connection.json');
    await writeFile(connectionFile, JSON.stringify(info), { mode: 0o600 });

    const argv = launch.argv.map((word) => word.replaceAll('{connection_file}', () => connectionFile));
    if (isIpykernel) {
      // Libraries look for this name in `sys.argv` to tell that they are in a notebook.
      const script = join(scratch, 'ipykernel_launcher.py');
      await writeFile(script, launcher);
      argv.splice(moduleAt, 2, script);
    }
    // The parent's id also stops ipykernel from printing how to connect to it. Windows would want a handle.
    const parent = windows ? undefined : String(process.pid);
    // Unless asked, ipywidgets 7 doesn't echo a change, and the widget's other views would not follow.
    const env = { JUPYTER_WIDGETS_ECHO: '1', ...launch.env, JPY_PARENT_PID: parent };
    const kernel = await startProcess({ argv: afterActivation(argv), cwd: directory, env, scratch });
    const folding = new Folding((message) => sockets.send(message), listener.received);
    const sockets = await openSockets(info, (message) => folding.receive(message), isIpykernel).catch(
      async (error: unknown) => {
        await kernel.stop(0);
        throw error;
      },
    );
    void kernel.ended.then((reason) => {
      sockets.close();
      listener.ended(reason);
    });

    return {
      evaluates: isIpykernel,
      send: (message) => folding.send(message),
      async interrupt() {
        if (launch.interruptMode === 'signal' && !windows) kernel.signal('SIGINT');
        else sockets.send(newMessage('control', 'interrupt_request', {}));
      },
      async close(busy) {
        if (!busy) sockets.send(newMessage('control', 'shutdown_request', { restart: false }));
        await kernel.stop(busy ? 0 : SHUTDOWN_GRACE_MS);
      },
    };
  };
}
