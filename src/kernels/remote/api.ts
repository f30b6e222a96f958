// Jupyter's REST API, through JupyterLab's client. That is large, so this module is loaded only once it is needed.

import { randomBytes } from 'node:crypto';
import { KernelAPI, KernelSpecAPI, ServerConnection } from '@jupyterlab/services';
import { messageOf, SaysoError } from '../../core/errors.ts';
import type { ContentsModel, GetContents } from '../../core/past/contents-view.ts';
import { logFault } from '../../system/errors.ts';
import type { KernelspecName } from '../candidate.ts';
import type { JupyterServer } from './address.ts';

const ANSWER_LIMIT_MS = 10_000;
/** Starting a kernel can take minutes on a cluster. */
const START_LIMIT_MS = 300_000;

// The library logs each connection this way, and standard output is for `--json`.
console.debug = () => {};

/** In a header, the token stays out of the logs of proxies. A server with none wants a cookie and a header that match. */
export function headersFor({ token }: JupyterServer): Record<string, string> {
  const xsrf = randomBytes(16).toString('hex');
  return token ? { Authorization: `token ${token}` } : { Cookie: `_xsrf=${xsrf}`, 'X-XSRFToken': xsrf };
}

async function fetchInTime(input: string | URL | Request): Promise<Response> {
  const given = new Request(input);
  const quiet = new URL(given.url);
  // Or else looking after an idle kernel would keep a hub from ever stopping its server.
  quiet.searchParams.set('no_track_activity', '1');
  const request = given.method === 'GET' ? new Request(quiet, given) : given;
  const signal = AbortSignal.timeout(request.body ? START_LIMIT_MS : ANSWER_LIMIT_MS);
  return fetch(request, { signal }).catch((error: Error) => {
    const cause = (error.cause ?? error) as NodeJS.ErrnoException;
    throw new Error(messageOf(cause) || cause.code);
  });
}

export function settingsFor(server: JupyterServer): ServerConnection.ISettings {
  // A redirect leads to a page for logging in, if anywhere.
  const init: RequestInit = { headers: headersFor(server), redirect: 'manual' };
  return ServerConnection.makeSettings({ baseUrl: server.url, token: '', init, fetch: fetchInTime });
}

export function statusOf(error: unknown): number | undefined {
  return error instanceof ServerConnection.ResponseError ? error.response.status : undefined;
}

function problemOf(error: unknown): string {
  const [status, message] = [statusOf(error), messageOf(error)];
  if (error instanceof ServerConnection.NetworkError) return `can't be reached (${message})`;
  if (status === 401 || status === 403) return 'refused the token';
  if (status === undefined) return "gave no answer of Jupyter's";
  if (message.startsWith('Invalid response')) return `gave no answer of Jupyter's (HTTP ${status})`;
  return `answered: ${message.replace(/\.$/, '')} (HTTP ${status})`;
}

export function explain({ url }: JupyterServer, error: unknown): SaysoError {
  const details = { status: statusOf(error) ?? null };
  return new SaysoError('KERNEL_UNAVAILABLE', `The Jupyter server at ${url} ${problemOf(error)}.`, details);
}

/** The server's default comes first. */
export async function listKernelspecs(server: JupyterServer): Promise<KernelspecName[]> {
  const answer = await KernelSpecAPI.getSpecs(settingsFor(server)).catch((error: unknown) => {
    throw explain(server, error);
  });
  return Object.values(answer.kernelspecs)
    .flatMap((spec) => (spec ? { display_name: spec.display_name, language: spec.language, name: spec.name } : []))
    .sort((a, b) => Number(b.name === answer.default) - Number(a.name === answer.default));
}

export async function getContents(
  server: JupyterServer,
  ...[path, { content, hash = false }]: Parameters<GetContents>
): ReturnType<GetContents> {
  const place = path.split('/').map(encodeURIComponent).join('/');
  const url = `${server.url}api/contents/${place}?content=${Number(content)}&hash=${Number(hash)}`;
  const response = await ServerConnection.makeRequest(url, {}, settingsFor(server));
  if (response.ok) return (await response.json()) as ContentsModel;
  await response.body?.cancel();
  if (response.status === 404) return undefined;
  throw explain(server, new ServerConnection.ResponseError(response));
}

/** If the address is on a JupyterHub, the server that the token's owner has there. */
async function findOnHub(server: JupyterServer): Promise<JupyterServer | undefined> {
  const hub = { ...server, url: server.url.replace(/user\/[^/]+\/.*$/, '') };
  const asking = ServerConnection.makeRequest(`${hub.url}hub/api/user`, {}, settingsFor(hub));
  const response = await asking.catch((error) => logFault(`ask whether ${hub.url} is a JupyterHub`, error));
  if (!response?.headers.has('X-JupyterHub-Version')) return undefined;
  if (!response.ok) throw explain(hub, new ServerConnection.ResponseError(response));
  const { server: path } = (await response.json()) as { server?: string | null };
  const { origin } = new URL(hub.url);
  if (path?.startsWith('/') && hub.url === server.url) return { ...server, url: origin + path };
  if (path) return undefined;
  throw new SaysoError('KERNEL_UNAVAILABLE', `Your server on this hub isn't running. Start it at ${hub.url}hub/home.`);
}

/** The server that the person means by an address, and its kernels. */
export async function visit(given: JupyterServer): Promise<JupyterServer & { kernelspecs: KernelspecName[] }> {
  try {
    return { ...given, kernelspecs: await listKernelspecs(given) };
  } catch (error) {
    const server = error instanceof SaysoError && error.details.status !== null && (await findOnHub(given));
    if (!server) throw error;
    return { ...server, kernelspecs: await listKernelspecs(server) };
  }
}

/** False if it may still be there. */
export async function endKernel(server: JupyterServer, kernelId: string): Promise<boolean> {
  try {
    await KernelAPI.shutdownKernel(kernelId, settingsFor(server));
    return true;
  } catch (error) {
    logFault('end a kernel', explain(server, error));
    return false;
  }
}
