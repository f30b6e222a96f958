// The part of the page that the command line runs. It is built apart, as `views.js`.

import type { HeadlessViews } from '../protocol/headless.ts';
import { diffOutputs } from '../ui/report/as-text.ts';
import { wordOutput } from '../ui/report/wording.ts';

export const views: HeadlessViews = {
  toHtml: async (notebook, about) => (await import('./export/document.tsx')).toHtml(notebook, about),
  wordOutput,
  diffOutputs,
};
