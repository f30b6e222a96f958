import type { JsonObject } from '../json.ts';
import { type Cell, isFolded } from '../notebook/cell.ts';
import type { Output } from '../notebook/output.ts';
import { missingPackage } from '../packages/missing.ts';
import { asShown } from '../running/as-shown.ts';
import { hashSource } from '../text.ts';
import { elide, ROW_BUDGET, shrinkToFit, slice } from './budget.ts';
import type { NotebookReader } from './notebook-reader.ts';
import { mediaOf, textOf, tracebackOf } from './outputs.ts';

export const OUTPUTS_PER_CELL = 30;

export interface RowOptions {
  readonly includeSource?: boolean;
  readonly includeOutputs?: boolean;
  readonly sourceOffset?: number;
  /** Skips this many outputs. */
  readonly firstOutput?: number;
  /** Reads each output's text from here on, instead of at both ends. */
  readonly outputOffset?: number;
  /** For the text of all its outputs together. */
  readonly outputCharacters?: number;
  readonly budget?: number;
}

/** A cell as tools return it. `leftOut` says what didn't fit, and how to ask for it. */
export function cellRow(notebook: NotebookReader, cell: Cell, index: number, options: RowOptions = {}): JsonObject {
  const {
    includeSource = true,
    includeOutputs = true,
    sourceOffset = 0,
    firstOutput = 0,
    budget = ROW_BUDGET,
  } = options;
  const { id, type, source, executionCount } = cell;
  const head = { id, index, type, name: notebook.name(id), ...notebook.state(id), folded: isFolded(cell) || undefined };
  const sourceHash = hashSource(source);
  const outputs = includeOutputs ? notebook.outputs(cell).slice(firstOutput, firstOutput + OUTPUTS_PER_CELL) : [];

  const build = (characters: number): JsonObject => {
    const sourceEnd = sourceOffset + characters;
    const perOutput = Math.floor(Math.min(characters, options.outputCharacters ?? 4000) / (outputs.length || 1));
    const rows = outputs.map((output) => outputRow(output, perOutput, options.outputOffset));
    const nextOutput = firstOutput + outputs.length;
    const sourceTruncated = includeSource && sourceEnd < source.length;
    const someCut = rows.some(({ truncated }) => truncated);
    const someLeft = includeOutputs && nextOutput < asShown(cell.outputs).length;
    const leftOut = [
      sourceTruncated && `The source goes on: use sourceOffset ${sourceEnd}.`,
      someCut && 'Output was cut: ask for this cell alone, and page with outputOffset.',
      someLeft && `There are more outputs: use firstOutput ${nextOutput}.`,
    ].filter(Boolean);
    return {
      ...head,
      source: includeSource ? slice(source, sourceOffset, sourceEnd) : undefined,
      sourceTruncated: sourceTruncated || undefined,
      sourceHash,
      executionCount,
      outputs: includeOutputs ? rows : undefined,
      outputsTruncated: someCut || someLeft || undefined,
      leftOut: leftOut.length > 0 ? `${leftOut.join(' ')} Use jupyter_get_cells.` : undefined,
    };
  };
  return shrinkToFit(build, budget, budget);
}

/** The first `most` cells that are stale or blocked, and their number if there are more. */
export function outOfDateFields(notebook: NotebookReader, most: number): JsonObject {
  const cellIds = notebook.outOfDate();
  if (cellIds.length === 0) return {};
  return {
    outOfDate: cellIds.slice(0, most).map((cellId) => ({ cellId, ...notebook.state(cellId) })),
    outOfDateCount: cellIds.length > most ? cellIds.length : undefined,
  };
}

export function errorFields(outputs: readonly Output[], characters: number): JsonObject {
  const error = outputs.findLast((output) => output.output_type === 'error');
  if (!error) return {};
  const traceback = elide(tracebackOf(error), characters);
  const evalue = elide(error.evalue, Math.max(characters, 200));
  return { ename: slice(error.ename, 0, 200), evalue, traceback, missingPackage: missingPackage(error)?.name };
}

export function outputRow(output: Output, characters: number, offset?: number): JsonObject {
  const text = textOf(output);
  const end = (offset ?? 0) + characters;
  const media = 'data' in output ? mediaOf(output.data) : [];
  return {
    outputType: output.output_type,
    name: output.output_type === 'stream' ? output.name : undefined,
    executionCount: 'execution_count' in output ? output.execution_count : undefined,
    media: media.length > 0 ? media : undefined,
    text: offset === undefined ? elide(text, characters) : slice(text, offset, end),
    ...(end < text.length && { truncated: true, length: text.length }),
    ...errorFields([output], characters),
  };
}
