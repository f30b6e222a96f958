import type { ReportSummary } from '../core/report/summary.ts';
import type { TryState } from '../core/trying/try.ts';
import type { LeftOut } from '../core/trying/types.ts';

/** A try of a card, or else of one of the person's cells. */
export interface TryView {
  readonly id: string;
  readonly notebookPath: string;
  readonly cardId?: string;
  readonly cellId?: string;
  readonly state: TryState;
  /** What has changed since: the code that was tried, or something that it rests on. */
  readonly overtakenBy?: 'edit' | 'notebook';
  /** Once it is over. `try.outputs` gives the outputs that it names. */
  readonly report?: ReportSummary;
  /** The name of the first cell that raised an error. */
  readonly failedIn?: string;
  readonly leftOut: readonly LeftOut[];
  /** The costly cells that the person has added. */
  readonly added: readonly string[];
}

export interface TriesView {
  readonly tries: readonly TryView[];
  /** By path, for each open notebook that can have no try: why, as a sentence. */
  readonly whyNone: Readonly<Record<string, string>>;
}
