// A small process that outlives Sayso just long enough to end a kernel on a Jupyter server, however Sayso ended.

import { json } from 'node:stream/consumers';
import { fetchThroughProxies } from '../../system/fetching.ts';
import type { JupyterServer } from './address.ts';

export interface ReaperTask {
  readonly server: JupyterServer;
  readonly kernelId: string;
}

// Standard input ends when Sayso does.
const { server, kernelId } = (await json(process.stdin)) as ReaperTask;
await fetchThroughProxies();
await (await import('./api.ts')).endKernel(server, kernelId);
