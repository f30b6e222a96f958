import { randomBytes } from 'node:crypto';
import { messageOf, SaysoError } from '../../core/errors.ts';
import type { JsonObject } from '../../core/json.ts';

export interface JupyterServer {
  /** Ends in a slash, and holds no token, so it can be shown. */
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
}

const ANSWER_LIMIT_MS = 10_000;

/** Takes the address as Jupyter prints it or a browser shows it, which may have a page and a token in it. */
export function describeServer(address: string, token?: string): JupyterServer {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new SaysoError('INVALID_ARGUMENT', 'The address of a Jupyter server must begin with http:// or https://.');
  }
  const base = url.pathname.replace(/(?<!\/user)\/(lab|tree|notebooks)(\/.*)?$/, '').replace(/\/*$/, '/');
  const secret = token || url.searchParams.get('token');
  // A server with no token wants a cookie and a header that match.
  const xsrf = randomBytes(16).toString('hex');
  const headers: JupyterServer['headers'] = secret
    ? { Authorization: `token ${secret}` }
    : { Cookie: `_xsrf=${xsrf}`, 'X-XSRFToken': xsrf };
  return { url: url.origin + base, headers };
}

export async function callServer(
  { url, headers }: JupyterServer,
  method: 'GET' | 'POST' | 'DELETE',
  path: string,
  body?: JsonObject,
): Promise<JsonObject> {
  const fail = (problem: string, details?: JsonObject) =>
    new SaysoError('KERNEL_UNAVAILABLE', `The Jupyter server at ${url} ${problem}.`, details);
  // A request with a body starts a kernel, which can take minutes on a cluster.
  const signal = AbortSignal.timeout(ANSWER_LIMIT_MS * (body ? 12 : 1));
  const options = { method, headers, body: body && JSON.stringify(body), signal, redirect: 'manual' } as const;
  const response = await fetch(`${url}api/${path}`, options).catch((error: Error) => {
    const cause = (error.cause ?? error) as NodeJS.ErrnoException;
    throw fail(`can't be reached (${messageOf(cause) || cause.code})`);
  });
  const { status } = response;
  if (status === 204) return {};
  const answer = (await response.json().catch(() => undefined)) as JsonObject | undefined;
  if (response.ok && answer) return answer;
  if (status === 401 || status === 403) throw fail('refused the request. Put its token in JUPYTER_TOKEN');
  throw fail(answer?.message ? `answered: ${answer.message}` : `gave no answer of Jupyter's (HTTP ${status})`, {
    status,
  });
}
