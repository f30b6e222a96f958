// Checks the codec on every notebook in a folder, with Jupyter's own nbformat as the judge. It changes no file.

import { spawn } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { messageOf, SaysoError } from '../src/core/errors.ts';
import { sameJson } from '../src/core/json.ts';
import { type Cell, newCell, withFolded, withRerunDependents } from '../src/core/notebook/cell.ts';
import { NotebookDocument } from '../src/core/notebook/document.ts';
import { decodeNotebook, type NotebookFile } from '../src/core/notebook/ipynb/codec.ts';
import { knownCell } from '../src/core/notebook/ipynb/ids.ts';
import { applyOperations, type Operation } from '../src/core/notebook/operations.ts';
import type { Output } from '../src/core/notebook/output.ts';
import { sharedEnds } from '../src/core/notebook/shared-ends.ts';
import { inverseOf } from '../src/core/notebook/undo.ts';
import { counted } from '../src/core/text.ts';
import { readNotebookText } from '../src/server/workspace/disk.ts';
import { PYTHON } from './python.ts';

/** For each text: why it breaks the schema of its own version, and the sources that Jupyter reads from it. */
const ASK_NBFORMAT = `
import json, sys, nbformat
from nbformat.validator import iter_validate
def judge(text):
    try:
        nb = json.loads(text)
        errors = iter_validate(nb, version=nb["nbformat"], version_minor=nb.get("nbformat_minor", 0))
        sources = [cell.get("source", "") for cell in nbformat.reads(text, 4).cells]
        return {"errors": [error.message[:200] for error in errors], "sources": sources}
    except Exception as error:
        return {"errors": [repr(error)[:200]], "sources": None}
for line in sys.stdin.buffer:
    print(json.dumps([judge(text.lstrip("\\ufeff")) for text in json.loads(line)]), flush=True)`;

const OUTPUTS: readonly Output[] = [
  { output_type: 'stream', name: 'stdout', text: 'é\n"two"\n' },
  { output_type: 'display_data', data: { 'image/png': 'AAAA', 'application/json': { a: [1] } }, metadata: {} },
  { output_type: 'execute_result', data: { 'text/plain': '1\n2' }, metadata: {}, execution_count: 1 },
  { output_type: 'error', ename: 'E', evalue: 'v', traceback: ['t'] },
];

interface Written {
  readonly name: string;
  readonly text: string;
  readonly sources: readonly string[];
}

function editsOf({ notebook: { cells, metadata } }: NotebookFile): Record<string, Operation[]> {
  const update = (fields: (cell: Cell) => Partial<Cell>) =>
    cells.map((cell): Operation => ({ kind: 'update', cellId: cell.id, fields: fields(cell) }));
  const added = [{ ...newCell('code', 'x = 1\nx'), outputs: OUTPUTS }, newCell('markdown', '# é'), newCell('raw', '')];
  return {
    'no change': [],
    'new cells': added.map((cell) => ({ kind: 'insert', cell, after: cells.at(-1)?.id ?? null })),
    'new lines': update(({ source }) => ({ source: `${source}\n# 😀` })),
    'new outputs': update(({ type }) => (type === 'code' ? { outputs: OUTPUTS, executionCount: 1 } : {})),
    'no outputs': update(() => ({ outputs: [], executionCount: null })),
    'other types': update(({ type }) => ({
      type: type === 'code' ? 'markdown' : 'code',
      outputs: [],
      executionCount: null,
      attachments: undefined,
    })),
    folds: update((cell) => ({ metadata: withFolded(cell.metadata, true) })),
    reversal: cells.map(({ id }) => ({ kind: 'move', cellId: id, after: null })),
    'no cells': cells.map(({ id }) => ({ kind: 'delete', cellId: id })),
    'a setting': [{ kind: 'metadata', metadata: withRerunDependents(metadata, false) }],
  };
}

/** Each edit must read back as it was made, and undoing it must give the first bytes. */
function checkEdits(file: NotebookFile, original: string, faults: string[]): Written[] {
  const content = (cells: readonly Cell[]) => cells.map((cell) => ({ ...cell, id: undefined }));
  return Object.entries(editsOf(file)).map(([name, operations]) => {
    const document = new NotebookDocument(file.notebook);
    const { change } = document.apply(operations, { kind: 'person' });
    const { notebook } = document;
    const text = file.encode(notebook).join('');
    const read = decodeNotebook(text, notebook.cells.map(knownCell)).notebook;
    if (!sameJson([content(read.cells), read.metadata], [content(notebook.cells), notebook.metadata])) {
      faults.push(`${name}: it reads back as another notebook`);
    }
    if (file.encode(applyOperations(notebook, inverseOf(change, notebook)).notebook).join('') !== original) {
      faults.push(`${name}: undoing it doesn't give the same bytes`);
    }
    return { name, text, sources: notebook.cells.map(({ source }) => source) };
  });
}

/** Typing one character must add just that to the file. Returns how many cells it tried. */
function checkTyping(file: NotebookFile, original: string, faults: string[]): number {
  const cells = file.oldFormat === null ? file.notebook.cells.filter(({ source }) => /\w/.test(source)) : [];
  for (const { id, source } of cells.slice(0, 200)) {
    const typed: Operation = { kind: 'update', cellId: id, fields: { source: source.replace(/\w/, '$&_') } };
    const text = file.encode(applyOperations(file.notebook, [typed]).notebook).join('');
    const { head, tail } = sharedEnds(original, text);
    if (text.length !== original.length + 1 || head + tail !== original.length) {
      faults.push(`one character in cell ${id} changes more than itself`);
    }
  }
  return Math.min(cells.length, 200);
}

/** Nothing that Sayso writes may be less valid than what it read, or hold other sources for Jupyter than for Sayso. */
async function checkWithJupyter(written: readonly Written[], faults: string[]): Promise<void> {
  jupyter.stdin.write(`${JSON.stringify(written.map(({ text }) => text))}\n`);
  const verdicts: { errors: string[]; sources: string[] | null }[] = JSON.parse((await answers.next()).value);
  const wasValid = verdicts[0]?.errors.length === 0;
  for (const [index, { errors, sources }] of verdicts.entries()) {
    const { name, sources: ours } = written[index] ?? {};
    if (wasValid && errors.length > 0) faults.push(`${name}: nbformat finds it invalid: ${errors[0]}`);
    if (sources && !sameJson(sources, ours)) faults.push(`${name}: nbformat reads other sources`);
  }
}

const [folder] = process.argv.slice(2);
if (!folder || !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
  console.error('Name a folder of notebooks: npm run check:notebooks -- FOLDER');
  process.exit(2);
}
const jupyter = spawn(PYTHON, ['-c', ASK_NBFORMAT], { stdio: ['pipe', 'pipe', 'ignore'] });
const answers = createInterface(jupyter.stdout)[Symbol.asyncIterator]();
const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.ipynb'));
const totals = { passed: 0, failed: 0, refused: 0, edits: 0 };
for (const path of paths.sort()) {
  const faults: string[] = [];
  let file: NotebookFile | undefined;
  try {
    const original = await readNotebookText(join(folder, path));
    file = decodeNotebook(original);
    // A file in an old format is only ever written as its upgrade.
    const written = checkEdits(file, file.oldFormat ? file.encode(file.notebook).join('') : original, faults);
    totals.edits += written.length + checkTyping(file, original, faults);
    await checkWithJupyter(written, faults);
  } catch (error) {
    if (!file && error instanceof SaysoError) {
      console.log(`refused ${path}: ${error.message}`);
      totals.refused++;
      continue;
    }
    faults.push(messageOf(error));
  }
  for (const fault of faults) console.log(`FAILED  ${path}: ${fault}`);
  totals[faults.length > 0 ? 'failed' : 'passed']++;
}
jupyter.stdin.end();
const { passed, failed, refused, edits } = totals;
console.log(
  `${counted(paths.length, 'notebook')}, ${counted(edits, 'edit')}: ${passed} passed, ${failed} failed, ${refused} refused.`,
);
process.exitCode = failed + refused > 0 || passed === 0 ? 1 : 0;
