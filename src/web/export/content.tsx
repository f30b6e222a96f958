// Markdown and HTML for an export: sanitised as in the page, with their images inside and their styles kept to them.
// biome-ignore-all lint/security/noDangerouslySetInnerHtml: it has been sanitised

import type { ReactNode } from 'react';
import { type JsonObject, objectOrEmpty } from '../../core/json.ts';
import { liftMath, placeMath, typesetMath } from '../../ui/markdown/math.ts';
import { renderMarkdown } from '../../ui/markdown/render.ts';
import { sanitize } from '../../ui/markdown/sanitize.ts';
import { imageAddress } from '../../ui/outputs/values.ts';
import { logFault } from '../attempt.ts';
import { useConnection } from '../connection.ts';
import { dataAddressOf } from '../notebook/actions/attachments.ts';
import { attachmentAt, pathInFolder } from '../notebook/actions/links.ts';

export interface Context {
  readonly path: string;
  readonly preamble: string;
  /** What the file has to carry besides, as it turns out. */
  readonly needs: Set<'math' | 'plotly' | 'vega'>;
}

export async function markdownOf(source: string, context: Context, attachments?: JsonObject): Promise<ReactNode> {
  const { text, formulas } = liftMath(source);
  const content = await selfContained(renderMarkdown(text, false), context, attachments);
  const placed = placeMath(content, formulas);
  // Before typesetting, so that a heading's anchor is as in Jupyter.
  for (const heading of content.querySelectorAll('h1, h2, h3, h4, h5, h6')) {
    heading.id ||= heading.textContent.replaceAll(' ', '-');
  }
  if (placed.size > 0) {
    context.needs.add('math');
    await typesetMath(document.createElement('div').attachShadow({ mode: 'open' }), placed, context.preamble);
  }
  return enclosed(content, 'markdown');
}

export async function htmlOf(html: string, context: Context): Promise<ReactNode> {
  return enclosed(await selfContained(html, context), 'output');
}

export async function fetchAsAddress(url: string): Promise<string> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be read.`);
  return dataAddressOf(await response.blob());
}

/** Styles that were written for a shadow root, for the elements that `root` selects, or else the style's parent. */
export function scoped(css: string, root = ''): string {
  return `@scope ${root} {${css.replace(/:host\(([^()]*)\)/g, ':scope$1').replaceAll(':host', ':scope')}}`;
}

async function selfContained(html: string, { path }: Context, attachments: JsonObject = {}): Promise<DocumentFragment> {
  // Each image keeps its own name for now. The content is inert, and loads nothing.
  const content = sanitize(html, (source) => source);
  for (const image of content.querySelectorAll('[src]:not([src^="data:"])')) {
    const source = image.getAttribute('src') ?? '';
    const address = await addressOf(source, path, attachments).catch(logFault);
    if (address) image.setAttribute('src', address);
    else
      image.replaceWith(Object.assign(document.createElement('span'), { className: 'unloaded', textContent: source }));
  }
  for (const link of content.querySelectorAll('a[href^="#"]')) link.removeAttribute('target');
  return content;
}

async function addressOf(source: string, path: string, attachments: JsonObject): Promise<string | undefined> {
  const file = pathInFolder(path, source);
  if (file) return fetchAsAddress(useConnection.getState().welcome?.filesUrl + file);
  const bundle = Object.entries(objectOrEmpty(attachmentAt(source, attachments)));
  const image = bundle.find(([mime]) => mime.startsWith('image/'));
  return image && imageAddress(...image);
}

/** Other rules, such as `@page` and `@font-face`, hold for the whole file wherever they stand. */
function isLocal(rule: CSSRule): boolean {
  if (rule instanceof CSSConditionRule) return [...rule.cssRules].every(isLocal);
  return rule instanceof CSSStyleRule;
}

function enclosed(content: DocumentFragment, kind: 'markdown' | 'output'): ReactNode {
  const sheet = new CSSStyleSheet();
  const rules = [...content.querySelectorAll('style')].flatMap((style) => {
    style.remove();
    // Parsed and written again, the rules can't close the scope that they are put in.
    sheet.replaceSync(style.textContent);
    return [...sheet.cssRules].filter(isLocal).map(({ cssText }) => cssText);
  });
  const style = rules.length > 0 ? `<style>${scoped(rules.join('\n')).replaceAll('<', '\\3c ')}</style>` : '';
  const holder = content.ownerDocument.createElement('div');
  holder.append(content);
  return (
    <div className="enclosure">
      <div className="content" data-content={kind} dangerouslySetInnerHTML={{ __html: holder.innerHTML + style }} />
    </div>
  );
}
