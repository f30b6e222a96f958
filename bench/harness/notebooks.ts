import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import type { Stage } from './stage.ts';

export const BOOK = 'book.ipynb';
/** The source of the first cell of every notebook here. No other cell depends on it. */
export const FIRST_SOURCE = 'print("first cell")';

export interface Cell {
  readonly source: string;
  readonly cell_type?: 'code' | 'markdown';
  readonly outputs?: readonly object[];
}

const METADATA = {
  kernelspec: { display_name: 'Python 3 (ipykernel)', language: 'python', name: 'python3' },
  language_info: { name: 'python' },
};
const CELLS_TO_A_PLOT = 20;
const PLOT_WIDTH = 400;

/** As Jupyter writes it, with the ids c0, c1 and so on. */
export function notebookText(cells: readonly Cell[]): string {
  const stored = cells.map(({ source, cell_type = 'code', outputs = [] }, index) => {
    const result = cell_type === 'code' && { execution_count: outputs.length > 0 ? index + 1 : null, outputs };
    return { cell_type, id: `c${index}`, metadata: {}, ...result, source: source.split(/(?<=\n)/) };
  });
  return `${JSON.stringify({ cells: stored, metadata: METADATA, nbformat: 4, nbformat_minor: 5 }, null, 1)}\n`;
}

/** Cells that have never run, each of which needs the one before. The last prints `step ${length - 1}`. */
export function chainedCells(length: number): Cell[] {
  return Array.from({ length }, (_, n) => ({
    source: n === 0 ? FIRST_SOURCE : `v${n} = ${n === 1 ? 1 : `v${n - 1} + 1`}\nprint("step", v${n})`,
  }));
}

/** Functions with what they printed, and markdown in every fifth cell. */
export function ordinaryCells(length: number): Cell[] {
  return Array.from({ length }, (_, n): Cell => {
    if (n === 0) return { source: FIRST_SOURCE, outputs: [printed('first cell')] };
    if (n % 5 === 4) return { cell_type: 'markdown', source: `## Part ${n}\n\nSome *notes* on what follows.` };
    return { source: functionSource(n), outputs: [printed(`result ${n * 2}`)] };
  });
}

function functionSource(n: number): string {
  return `def scale_${n}(x):\n    return x * ${n}\n\nv${n} = scale_${n}(2)\nprint("result", v${n})`;
}

/** Ordinary cells, with a plot in every twentieth that is as large as it takes for the file to have this size. */
export async function illustratedCells(length: number, fileBytes: number): Promise<Cell[]> {
  const cells = ordinaryCells(length);
  const plotBytes = (fileBytes - notebookText(cells).length) / Math.ceil((length - 2) / CELLS_TO_A_PLOT);
  return Promise.all(
    cells.map(async (cell, n) => (n % CELLS_TO_A_PLOT === 2 ? { ...cell, outputs: [await plot(plotBytes)] } : cell)),
  );
}

function printed(line: string): object {
  return { name: 'stdout', output_type: 'stream', text: [`${line}\n`] };
}

/** Noise, so that no two are alike and none can be compressed. */
async function plot(base64Bytes: number): Promise<object> {
  const raw = {
    width: PLOT_WIDTH,
    height: Math.max(1, Math.round(base64Bytes / 4 / PLOT_WIDTH)),
    channels: 3,
  } as const;
  const png = await sharp(randomBytes(raw.width * raw.height * raw.channels), { raw })
    .png({ compressionLevel: 0 })
    .toBuffer();
  const data = { 'image/png': png.toString('base64'), 'text/plain': ['<Figure>'] };
  return { data, metadata: {}, output_type: 'display_data' };
}

/** The cells in the file, each with its source and all that it printed. */
export function savedCells({ folder }: Stage): { source: string; printed: string }[] {
  type Lines = string | string[];
  const cells: { source: Lines; outputs?: { text?: Lines }[] }[] = JSON.parse(
    readFileSync(join(folder, BOOK), 'utf8'),
  ).cells;
  return cells.map(({ source, outputs = [] }) => ({
    source: [source].flat().join(''),
    printed: outputs.flatMap(({ text = '' }) => text).join(''),
  }));
}
