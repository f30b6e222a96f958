import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { windows } from '../../system/environment.ts';
import { newMessage } from '../protocol/message.ts';
import type { Connect } from '../protocol/transport.ts';
import { afterActivation } from './environment.ts';
import launcher from './launcher.py?raw';
import { type PipStandIn, withPip } from './pip.ts';
import { SHUTDOWN_GRACE_MS, startProcess } from './process.ts';
import { newConnectionInfo, openSockets } from './sockets.ts';

export interface Launch {
  /** As in a kernelspec, with `{connection_file}` in it. */
  readonly argv: readonly string[];
  readonly env: NodeJS.ProcessEnv;
  readonly interruptMode: 'signal' | 'message';
  readonly pip?: PipStandIn;
}

const PYTHON = /(^|[\\/])(python|pypy)[\d.]*t?(\.exe)?$/i;
/** Their `run` starts a command in an environment on this machine. */
const RUNNER = /(^|[\\/])(uv|conda|mamba|micromamba|pixi|poetry|pipenv|pdm|hatch)(\.exe)?$/i;

function moduleIn(argv: readonly string[]): number {
  return argv.findIndex((word, index) => word === '-m' && /^ipykernel(_launcher)?$/.test(argv[index + 1] ?? ''));
}

/** Where `-m ipykernel_launcher` is in a command that runs Python directly, or -1. */
export function ipykernelAt(argv: readonly string[]): number {
  return PYTHON.test(argv[0] ?? '') ? moduleIn(argv) : -1;
}

/** Starts a kernel on this machine, and talks to it over ZeroMQ. */
export function connectLocal(launch: Launch, directory: string): Connect {
  return async (listener) => {
    const scratch = await mkdtemp(join(tmpdir(), 'sayso-kernel-'));
    const hasRunner = RUNNER.test(launch.argv[0] ?? '') && launch.argv.includes('run');
    const moduleAt = hasRunner ? moduleIn(launch.argv) : ipykernelAt(launch.argv);
    const isIpykernel = moduleAt >= 0;
    // A signal would also reach the runner, which may end at it. Windows has none, and launcher.py takes the message there.
    const takesSignals = launch.interruptMode === 'signal' && !windows && !(hasRunner && isIpykernel);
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
    const activated = launch.pip ? await withPip(launch.env, launch.pip, scratch) : launch.env;
    // Unless asked, ipywidgets 7 doesn't echo a change, and the widget's other views would not follow.
    const env = { JUPYTER_WIDGETS_ECHO: '1', ...activated, JPY_PARENT_PID: parent };
    const kernel = await startProcess({ argv: afterActivation(argv), cwd: directory, env, scratch });
    const sockets = await openSockets(info, listener.received, isIpykernel).catch(async (error: unknown) => {
      await kernel.stop(0);
      throw error;
    });
    void kernel.ended.then((reason) => {
      sockets.close();
      listener.ended(reason);
    });

    return {
      send: (message) => sockets.send(message),
      async interrupt() {
        if (takesSignals) kernel.signal('SIGINT');
        else sockets.send(newMessage('control', 'interrupt_request', {}));
      },
      async close(busy) {
        if (!busy) sockets.send(newMessage('control', 'shutdown_request', { restart: false }));
        await kernel.stop(busy ? 0 : SHUTDOWN_GRACE_MS);
      },
    };
  };
}
