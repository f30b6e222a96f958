import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BOOK } from '../harness/notebooks.ts';
import { freePort, launch, type Program, runToEnd, untilListening } from '../harness/processes.ts';
import type { Stage } from '../harness/stage.ts';
import { PYTHON } from './environments.ts';
import type { NotebookApp } from './subject.ts';

export const SCRIPT = 'book.py';
const OUTPUT = '.console-output-area';

/** By the text of a notebook, what marimo's converter made of it in an earlier round. */
const converted = new Map<string, string>();

export async function startMarimo(stage: Stage, python: string): Promise<Program & { readonly link: string }> {
  const [port, token] = [await freePort(), randomUUID()];
  const flags = [
    '--headless',
    '--skip-update-check',
    '--host=127.0.0.1',
    `--port=${port}`,
    `--token-password=${token}`,
  ];
  const program = launch(stage, [python, '-m', 'marimo', 'edit', SCRIPT, ...flags]);
  await untilListening(program, port);
  return { ...program, link: `http://127.0.0.1:${port}/?access_token=${token}` };
}

export const marimo: NotebookApp = {
  name: 'marimo',
  editor: '.marimo-cell .cm-content[contenteditable=true]',
  output: OUTPUT,
  idle: 'body:not(:has([data-status="running"], [data-status="queued"]))',
  async convert(stage) {
    const read = (name: string) => readFileSync(join(stage.folder, name), 'utf8');
    const known = converted.get(read(BOOK));
    if (known) return stage.write(SCRIPT, known);
    await runToEnd(stage, 'its converter', [PYTHON, '-m', 'marimo', 'convert', BOOK, '-o', SCRIPT]);
    converted.set(read(BOOK), read(SCRIPT));
  },
  serve: async (stage) => (await startMarimo(stage, PYTHON)).link,
  showLastCell: (page) =>
    page
      .locator('.marimo-cell')
      .last()
      .evaluate((cell) => cell.scrollIntoView({ block: 'center' })),
  runAll: ({ keyboard }) => keyboard.press('ControlOrMeta+Shift+r'),
  // Its files hold no outputs.
  keptOutput: async (page) => (await page.locator(OUTPUT).first().textContent()) ?? '',
};
