// What the command line takes from the page's code, which it runs with no browser.

import type { Notebook } from '../core/notebook/cell.ts';
import type { Output } from '../core/notebook/output.ts';
import type { OutputChange } from '../core/report/report.ts';

/** Where an export gets the folder's images, and the fonts and libraries that it carries. */
export interface ExportServer {
  readonly filesUrl: string;
  fetch(url: string): Promise<Response>;
}

export interface HtmlExport {
  readonly path: string;
  readonly title: string;
  readonly language: string;
  /** By cell id, why its output is out of date. */
  readonly outdated: Readonly<Record<string, string>>;
  readonly withCode: boolean;
  readonly server: ExportServer;
}

export interface HeadlessViews {
  toHtml(notebook: Notebook, about: HtmlExport): Promise<string>;
  wordOutput(change: OutputChange): string;
  diffOutputs(before: readonly Output[], after: readonly Output[]): string[];
}
