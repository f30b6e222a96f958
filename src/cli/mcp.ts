import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import type { Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { messageOf } from '../core/errors.ts';
import { packagePath } from '../system/package-root.ts';
import { locate, type Options } from './options.ts';
import { controlOf, nullIfGone } from './running.ts';

/** Joins this process's standard streams to the Sayso that serves the folder. */
export async function pipeMcp(folder: string, options: Options): Promise<void> {
  const { root } = locate(folder);
  let socket = await dial(root);
  if (!socket) {
    await startInBackground(folder, options);
    socket = await dial(root);
  }
  if (!socket) throw new Error(`The Sayso that serves ${root} does not answer.`);
  process.stdin.pipe(socket).pipe(process.stdout);
  await once(socket, 'close');
  if (!process.stdin.readableEnded) throw new Error('The Sayso that served this folder has stopped.');
}

function dial(root: string): Promise<Socket | null> {
  const control = controlOf(root);
  if (!control) return Promise.resolve(null);
  const headers = { ...control.headers, Connection: 'Upgrade', Upgrade: 'mcp' };
  return new Promise((resolve) => {
    request(`${control.url}/mcp`, { headers, agent: false })
      .on('upgrade', (_, socket) => resolve(socket))
      .on('response', () => resolve(null))
      .on('error', (error) => resolve(nullIfGone(error)))
      .end();
  });
}

/** The server outlives this agent, because the person may go on working in the page. */
async function startInBackground(path: string, { port, open, mode, python, jupyterUrl }: Options): Promise<void> {
  const values = Object.entries({ port, mode, python, 'jupyter-url': jupyterUrl });
  const flags = values.flatMap(([name, value]) => (value === undefined ? [] : [`--${name}=${value}`]));
  const args = [
    packagePath('dist/server/sayso.js'),
    ...flags,
    '--until-unused',
    ...(open ? [] : ['--no-open']),
    '--',
    path,
  ];
  const server = spawn(process.execPath, args, {
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
  });
  const complaint = text(server.stderr).catch(messageOf);
  const [outcome] = await Promise.race([once(server.stdout, 'data'), once(server, 'exit')]);
  if (outcome !== 0 && !Buffer.isBuffer(outcome)) throw new Error((await complaint).replace(/^sayso: /, '').trim());
  server.stdout.destroy();
  server.stderr.destroy();
  server.unref();
}
