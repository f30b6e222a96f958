import { z } from 'zod';
import { quoted } from '../approval/phrase.ts';
import type { JsonObject } from '../json.ts';
import type { Variable } from '../running/types.ts';
import { counted } from '../text.ts';
import { ROW_BUDGET, rowsThatFit, shrinkToFit, slice } from './budget.ts';
import { cellRow } from './cell-rows.ts';
import type { NotebookReader } from './notebook-reader.ts';
import { IMAGE_LIMIT, plotsOf } from './outputs.ts';
import { type Placed, page, type Selector, select } from './paging.ts';
import { defineTool, notebookPath, type Reply, type Wish } from './tool.ts';

const DEFAULT_CELLS = 20;
const MOST_CELLS = 100;

const index = z.int().min(0);
const range = {
  notebookPath,
  cellIds: z.array(z.string()).min(1).optional().describe('Instead of a range.'),
  startIndex: index.default(0),
  endIndex: index.optional().describe(`Exclusive. ${DEFAULT_CELLS} cells by default, ${MOST_CELLS} at most.`),
};

const getCells = defineTool({
  name: 'get_cells',
  title: 'Read cells',
  description:
    'Reads cells with their state and sourceHash, which an edit or a delete needs. With includeOutputs, plots come back as images. ' +
    'A cell is fresh (up to date), unrun, edited, stale, queued, running, error or blocked. file is the file whose change made it stale; did is what it was seen to do outside the kernel.',
  input: {
    ...range,
    includeSource: z.boolean().default(true),
    includeOutputs: z.boolean().default(false),
    sourceOffset: index.optional().describe('For a source that was cut: the character to go on from.'),
    outputOffset: index.optional().describe('For an output that was cut: the character to read its text from.'),
    firstOutput: index.optional().describe("Skips this many of the cell's outputs."),
  },
  readOnly: true,
  async handle(input, reader) {
    const notebook = await reader.notebook(input.notebookPath);
    const { wanted, allowed } = selectPage(notebook, input);
    const options = { ...input, outputCharacters: allowed.length === 1 ? ROW_BUDGET : undefined };
    const cells = rowsThatFit(allowed, ({ cell, index }) => cellRow(notebook, cell, index, options));
    const shown = allowed.slice(0, cells.length).map(({ cell }) => cell);
    const plots = input.includeOutputs
      ? shown.flatMap((cell) => plotsOf(notebook.outputs(cell).slice(input.firstOutput), notebook.path, cell.id))
      : [];
    const plotsLeftOut =
      plots.length > IMAGE_LIMIT
        ? `Only the first ${IMAGE_LIMIT} of ${plots.length} plots are attached. Ask for one cell, or use firstOutput.`
        : undefined;
    const names = shown.map(({ id }) => quoted(notebook.name(id)));
    return read({
      payload: { ...page(notebook, cells, wanted, input.cellIds !== undefined), plotsLeftOut },
      plots: plots.slice(0, IMAGE_LIMIT),
      title: `Read ${names.length === 1 ? names[0] : counted(names.length, 'cell')}`,
      summary: names.length > 1 ? names.join(', ') : undefined,
    });
  },
});

const getCellAccess = defineTool({
  name: 'get_cell_access',
  title: 'Read access levels',
  description: 'Says for each cell whether you may change and run it (write), or only read it (read).',
  input: range,
  ignores: ['includeSource', 'includeOutputs'],
  readOnly: true,
  async handle(input, reader) {
    const notebook = await reader.notebook(input.notebookPath);
    const { wanted, allowed } = selectPage(notebook, input);
    const cells = allowed.map(({ cell, index }) => ({
      cellId: cell.id,
      id: cell.id,
      index,
      access: notebook.access(cell),
    }));
    return read({ payload: page(notebook, cells, wanted, input.cellIds !== undefined) });
  },
});

const getVariables = defineTool({
  name: 'get_variables',
  title: 'Look at variables',
  description:
    "The kernel's variables: type, shape or length, and a frame's columns and dtypes. It never asks, and evaluates nothing.",
  input: {
    notebookPath,
    names: z.array(z.string()).max(1000).optional().describe('Plain names, not expressions. Default: all.'),
  },
  readOnly: true,
  async handle({ notebookPath, names }, reader) {
    const all = await (await reader.notebook(notebookPath)).variables(names);
    const variables = rowsThatFit(all, (variable) =>
      shrinkToFit((most) => variableRow(variable, most), all.length === 1 ? 1000 : 60),
    );
    const truncated = variables.length < all.length;
    const missing = names?.filter((name) => !all.some((variable) => variable.name === name)) ?? [];
    const payload = {
      variables,
      truncated,
      notFound: missing.length > 0 ? rowsThatFit(missing, (name) => slice(name, 0, 100), 2000) : undefined,
      leftOut: truncated
        ? `${counted(all.length - variables.length, 'variable')} did not fit. Ask by names.`
        : undefined,
    };
    return read({ payload, summary: all.map(({ name, type }) => `${name}: ${type}`).join('\n') });
  },
});

export const READING_TOOLS = [getCells, getCellAccess, getVariables];

function read(reply: Reply): Wish {
  return { kind: 'read', reply: () => reply };
}

/** The cells that were asked for, and those of them that one call may return. */
function selectPage(notebook: NotebookReader, selector: Selector): { wanted: Placed[]; allowed: Placed[] } {
  const wanted = select(notebook, selector);
  const most = selector.cellIds || selector.endIndex !== undefined ? MOST_CELLS : DEFAULT_CELLS;
  return { wanted, allowed: wanted.slice(0, most) };
}

function variableRow({ columns, ...variable }: Variable, mostColumns: number): JsonObject {
  const more = (columns?.length ?? 0) - mostColumns;
  return {
    ...variable,
    columns: columns?.slice(0, mostColumns).map((column) => ({ ...column })),
    leftOut: more > 0 ? `${counted(more, 'more column')}. Ask for this name alone to see up to 1,000.` : undefined,
  };
}
