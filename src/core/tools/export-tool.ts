import { z } from 'zod';
import type { Cell } from '../notebook/cell.ts';
import type { Output } from '../notebook/output.ts';
import { describeOutdated } from '../running/wording.ts';
import { counted } from '../text.ts';
import { elide, ROW_BUDGET, rowsThatFit, shrinkToFit } from './budget.ts';
import type { NotebookReader } from './notebook-reader.ts';
import { kindOf, textOf, tracebackOf } from './outputs.ts';
import { defineTool, notebookPath } from './tool.ts';

const OUTPUT_CHARACTERS = 10_000;

export const exportNotebook = defineTool({
  name: 'export_notebook',
  title: 'Export the notebook',
  description:
    'Returns the notebook as one Markdown text, with code and outputs fenced, and out-of-date outputs marked. It writes no file.',
  input: {
    notebookPath,
    format: z.enum(['markdown']).default('markdown'),
    includeOutputs: z.boolean().default(true),
    startIndex: z.int().min(0).default(0).describe('The cell to go on from, where the last part was truncated.'),
  },
  readOnly: true,
  async handle({ notebookPath, includeOutputs, startIndex }, reader) {
    const notebook = await reader.notebook(notebookPath);
    const wanted = notebook.cells.slice(startIndex);
    const parts = rowsThatFit(wanted, (cell) =>
      shrinkToFit((characters) => section(notebook, cell, includeOutputs, characters), ROW_BUDGET),
    );
    const left = wanted.length - parts.length;
    const nextIndex = left > 0 ? startIndex + parts.length : undefined;
    const payload = {
      notebookPath: notebook.path,
      document: parts.join(''),
      cellCount: parts.length,
      truncated: left > 0,
      nextIndex,
      leftOut: left > 0 ? `Left out: ${counted(left, 'more cell')}. Go on with startIndex ${nextIndex}.` : undefined,
    };
    return { kind: 'read', reply: () => ({ payload, title: `Export ${notebook.path}` }) };
  },
});

function section(notebook: NotebookReader, cell: Cell, includeOutputs: boolean, characters: number): string {
  const source = elide(cell.source, characters);
  if (cell.type !== 'code') return `${cell.type === 'markdown' ? source : fenced(source, 'text')}\n\n`;
  const outputs = includeOutputs ? notebook.outputs(cell) : [];
  const shown = outputs.slice(0, Math.ceil(characters / 100));
  const blocks = shown.map((output) => outputBlock(output, Math.min(characters, OUTPUT_CHARACTERS)));
  const more = outputs.length - shown.length;
  const { state, file } = notebook.state(cell.id);
  const outdated = outputs.length > 0 && describeOutdated({ state, cause: { file } });
  const parts = [
    fenced(source, notebook.language),
    outdated && `> ${outdated}`,
    ...blocks,
    more > 0 && `*[${counted(more, 'more output')}]*`,
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n\n`;
}

function outputBlock(output: Output, characters: number): string {
  if (kindOf(output) === 'image') return '*[An image. jupyter_get_cells shows it.]*';
  const text = (output.output_type === 'error' && tracebackOf(output)) || textOf(output);
  return fenced(elide(text.trimEnd(), characters), 'text');
}

/** The fence is longer than any run of backticks in the text, so the text can't end it. */
function fenced(text: string, language: string): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language.replace(/[^\w+#-]/g, '')}\n${text}\n${fence}`;
}
