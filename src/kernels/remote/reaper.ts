// A small process that outlives Sayso just long enough to end a kernel on a Jupyter server, however Sayso ended.

import { json } from 'node:stream/consumers';
import { callServer, type JupyterServer } from './api.ts';

export interface ReaperTask {
  readonly server: JupyterServer;
  readonly kernelPath: string;
}

// Standard input ends when Sayso does.
const { server, kernelPath } = (await json(process.stdin)) as ReaperTask;
await callServer(server, 'DELETE', kernelPath);
