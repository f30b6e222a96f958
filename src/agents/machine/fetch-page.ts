import { z } from 'zod';
import { messageOf, SaysoError } from '../../core/errors.ts';
import { pageRequest } from '../../core/rules/requests.ts';
import { errorCode } from '../../system/errors.ts';
import { defineMachineTool, type MachineResult, RESULT_LIMIT, thereIsMore } from './tool.ts';

const BYTES_LIMIT = 5 * 2 ** 20;
const REDIRECT_LIMIT = 10;
const CHARSET = /charset\s*=\s*["']?([\w:.-]+)/i;

export const fetchPageTool = defineMachineTool({
  name: 'fetch_page',
  replaces: 'WebFetch',
  description: 'Fetches a web page as text, once the person allows it. To download data, use a cell.',
  input: z.object({
    url: z.url({ protocol: /^https?$/ }),
    offset: z.int().min(0).default(0).describe('The character to start at, to read on in a long page.'),
  }),
  asks: true,
  title: ({ url }) => `Fetch ${url}`,
  async run({ url, offset }, { ask, signal }) {
    await ask(pageRequest(url));
    const page = await fetchWithinSite(new URL(url), AbortSignal.any([signal, AbortSignal.timeout(30_000)]));
    const end = offset + RESULT_LIMIT;
    const more = page.text.length > end ? `\n${thereIsMore(`Go on with offset ${end}.`)}` : '';
    return { ...page, text: `${page.text.slice(offset, end)}${more}` || '[The page is empty]' };
  },
});

/** The yes was for one site, so a redirect to another is reported and not followed. */
async function fetchWithinSite(url: URL, signal: AbortSignal, redirects = 0): Promise<MachineResult> {
  const response = await fetch(url, { redirect: 'manual', signal }).catch((error: Error) => {
    throw new Error(`Can't fetch ${url}: ${messageOf(error.cause ?? error)}`);
  });
  if (response.ok) return { text: await textOf(response) };
  await response.body?.cancel();
  const location = response.headers.get('location');
  if (!location) return { text: `${url} answered ${response.status} ${response.statusText}.`, failed: true };
  const next = new URL(location, url);
  if (next.origin !== url.origin) return { text: `${url} redirects to another site. To go on, fetch ${next}` };
  if (redirects === REDIRECT_LIMIT) return { text: `${url} redirects without end.`, failed: true };
  return fetchWithinSite(next, signal, redirects + 1);
}

async function textOf(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > BYTES_LIMIT)
      throw new SaysoError('INVALID_ARGUMENT', 'The page is over 5 MiB.', { advice: 'Download it in a cell.' });
    chunks.push(chunk);
  }
  const type = response.headers.get('content-type') ?? '';
  const text = decode(Buffer.concat(chunks), type);
  if (text.includes('\0'))
    throw new SaysoError('INVALID_ARGUMENT', 'The page is not text.', { advice: 'Download it in a cell.' });
  if (!type.includes('html')) return text;
  const { convert } = await import('html-to-text');
  return convert(text, { wordwrap: false, selectors: [{ selector: 'table', format: 'dataTable' }] });
}

/** In the character set that the header names, else a meta tag, else UTF-8. */
function decode(bytes: Buffer, type: string): string {
  const tags = type.includes('html') ? bytes.toString('latin1', 0, 1024).match(/<meta[^>]*/gi) : null;
  const charset = CHARSET.exec([type, ...(tags ?? [])].join(' '))?.[1];
  try {
    // Unless it streams, Node 20 takes windows-1252 for Latin-1, and loses the euro sign and curly quotes.
    return new TextDecoder(charset).decode(bytes, { stream: true });
  } catch (error) {
    if (errorCode(error) !== 'ERR_ENCODING_NOT_SUPPORTED') throw error;
    return bytes.toString();
  }
}
