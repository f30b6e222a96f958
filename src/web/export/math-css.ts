import css from 'katex/dist/katex.min.css?inline';
import type { ExportServer } from '../../protocol/headless.ts';
import { fetchAsAddress } from './content.tsx';

const SOURCES = /src:\s*url\(["']?([^)"']+)["']?\)[^}]*/g;

/** KaTeX's styles, each font inside them in its first format, which is WOFF2. */
export async function mathCss(server: ExportServer): Promise<string> {
  const fonts = await Promise.all(
    [...css.matchAll(SOURCES)].map(([, url = '']) => (url.startsWith('data:') ? url : fetchAsAddress(server, url))),
  );
  if (fonts.includes(undefined)) throw new Error('A font for the formulas could not be read.');
  return css.replace(SOURCES, () => `src:url(${fonts.shift()})`);
}
