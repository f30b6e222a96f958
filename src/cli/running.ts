import type { Addresses, Visit } from '../server/http/control.ts';
import { HOST, instanceFile } from '../server/instance.ts';

export interface Control {
  readonly url: string;
  readonly headers: { readonly Authorization: string };
}

/** How to reach the Sayso that serves the folder, if its process is alive. */
export function controlOf(root: string): Control | null {
  const { port, running } = instanceFile(root).read();
  if (!running || !isAlive(running.pid)) return null;
  return { url: `http://${HOST}:${port}/control`, headers: { Authorization: `Bearer ${running.token}` } };
}

/** Null where no Sayso serves the folder. */
export async function visitRunning(root: string, visit: Visit): Promise<Addresses | null> {
  const control = controlOf(root);
  if (!control) return null;
  const request = { method: 'POST', headers: control.headers, body: JSON.stringify(visit) };
  const response = await fetch(`${control.url}/visit`, request).catch(() => null);
  if (response?.status === 400) throw new Error(await response.text());
  return response?.ok ? ((await response.json()) as Addresses) : null;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
