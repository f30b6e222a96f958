import { createElement, type ReactNode } from 'react';
import { onDemand } from '../lazy-module.tsx';

export type { ResolveImage } from './sanitize.ts';

/** The start of the text as it was written, until the parser has loaded. */
export function Unrendered({ source }: { readonly source: string }): ReactNode {
  return createElement('div', { style: { whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' } }, source.slice(0, 5000));
}

export const Markdown = onDemand(async () => (await import('./Markdown.tsx')).Markdown, Unrendered);

export const SafeHtml = onDemand(async () => (await import('./SafeHtml.tsx')).SafeHtml);
