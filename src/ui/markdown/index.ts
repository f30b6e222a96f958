export { Markdown } from './Markdown.tsx';
export { SafeHtml } from './SafeHtml.tsx';
export type { ResolveImage } from './sanitize.ts';
