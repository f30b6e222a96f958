// Which of a run's outputs are news to the agent that asked for it.

import type { Output } from '../notebook/output.ts';
import { compareOutputs } from '../report/outputs.ts';
import type { RanCell } from '../running/types.ts';
import { hashSource } from '../text.ts';
import type { NotebookReader } from './notebook-reader.ts';
import { isPlot, kindOf, plotsOf, summarize } from './outputs.ts';
import type { Plot } from './tool.ts';

/** A named cell's text is always given up to this length, as to hold it back would save next to nothing. */
const SHORT_TEXT = 200;

export interface News {
  /** Its output is as it was before the run, and is not sent again. */
  readonly isSame: boolean;
  readonly text: string;
  readonly changedPlots: readonly Plot[];
  readonly otherPlots: readonly Plot[];
}

/** With `again`, the agent may have missed an earlier result, so what it is thought to have had doesn't count. */
export function newsOf(notebook: NotebookReader, ran: RanCell, again: boolean): News {
  const { cellId, role, status, before } = ran;
  const outputs = notebook.outputs(ran);
  const text = summarize(outputs);
  const plots = (shown: readonly Output[]) => plotsOf(shown, notebook.path, cellId);
  const isAsBefore = status === 'ok' && compareOutputs(before.outputs, ran.outputs)?.change === 'same';
  const earlierPlots = before.outputs.filter(isPlot);
  const isKnown = (plot: Output) => earlierPlots.some((each) => compareOutputs([each], [plot])?.change === 'same');
  const allPlots = outputs.filter(isPlot);
  const changed = isAsBefore ? [] : allPlots.filter((plot) => !isKnown(plot));

  if (role !== 'named') {
    const sent = isAsBefore
      ? newWarnings(notebook.outputs(before), outputs)
      : summarize(outputs.filter(saysMoreThanImage));
    return { isSame: isAsBefore, text: sent, changedPlots: plots(changed), otherPlots: [] };
  }
  const hash = hashSource(text + JSON.stringify(plots(allPlots)));
  const hasHad = notebook.sent.get(cellId) === hash && !again;
  notebook.sent.set(cellId, hash);
  const isSame = isAsBefore && hasHad && (text.length > SHORT_TEXT || allPlots.length > 0);
  const others = isSame ? [] : allPlots.filter((plot) => !changed.includes(plot));
  return { isSame, text: isSame ? '' : text, changedPlots: plots(changed), otherPlots: plots(others) };
}

/** The text of an image is its size and little else. */
function saysMoreThanImage(output: Output): boolean {
  return kindOf(output) !== 'image';
}

/** Outputs count as the same whatever is on stderr. */
function newWarnings(before: readonly Output[], after: readonly Output[]): string {
  const [was, now = ''] = [before, after].map((outputs) =>
    summarize(outputs.filter((output) => output.output_type === 'stream' && output.name === 'stderr')),
  );
  return now === was ? '' : now;
}
