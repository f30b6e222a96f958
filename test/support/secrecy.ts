// A marker is planted in a hidden cell, and the person then does random things to the notebook and to a second one.
// Each host gives a `person` that does them its own way. `SEED` picks other sequences.

import fc from 'fast-check';
import { expect } from 'vitest';

export const MARKER = 'MARKER';

const SECRET = `def login():
    password = "${MARKER}"; warnings.warn("careful")
    raise ValueError("${MARKER}")
${MARKER}_name = 1`;

/** Below the hidden cell, each is a way in which Python quotes its code. */
export const CELLS = {
  imports: 'import inspect, traceback, warnings\nwarnings.simplefilter("always")',
  secret: { source: SECRET, metadata: { jupyterlite_webmcp: { access: 'none' } } },
  printed: 'try: login()\nexcept ValueError: traceback.print_exc()',
  source: 'print(inspect.getsource(login))',
  raised: 'login()',
};
export const OTHER_CELLS = { other: 'other = 1' };

const WEIGHTS = {
  edit: 4,
  merge: 2,
  split: 2,
  cut: 2,
  copy: 2,
  paste: 3,
  remove: 2,
  undo: 2,
  redo: 1,
  run: 4,
  agentRuns: 2,
  ask: 2,
  switchNotebook: 2,
  restartKernel: 1,
  restart: 1,
};
const kinds = Object.entries(WEIGHTS).flatMap(([kind, weight]) => Array(weight).fill(kind));
const step = fc.record({ kind: fc.constantFrom(...kinds), cell: fc.nat(999), line: fc.nat(999), aimed: fc.boolean() });

export const READS = [
  ['get_context', {}],
  ['get_outline', {}],
  ['get_cells', { includeOutputs: true }],
  ['get_variables', {}],
  ['export_notebook', {}],
];

/** Each ends in what most often let the text out: the cell goes, and the host starts again. */
export function sequences(count, length) {
  const seed = Number(process.env.SEED ?? 1);
  const steps = fc.sample(fc.noBias(fc.array(step, { minLength: length, maxLength: length })), {
    seed,
    numRuns: count,
  });
  return steps.map((random) => [
    ...random,
    ...['remove', 'restart', 'ask'].map((kind) => ({ kind, cell: 0, aimed: true })),
  ]);
}

/** `person` is in a notebook of `CELLS`. After each step, the agent reads all that it can. */
export async function play(steps, person) {
  for (const index of Object.keys(CELLS).keys()) await person.run(index);
  const quoting = (await person.cells()).filter(({ outputs }) => JSON.stringify(outputs).includes(MARKER));
  expect(quoting).toHaveLength(3);

  const played = [];
  for (const each of steps) {
    const results = [await take(each, person, played)];
    for (const notebookPath of person.paths) {
      for (const [tool, input] of READS) {
        const result = await person.call(tool, { ...input, notebookPath });
        // After a reload, JupyterLab's kernel is older than the page.
        const allowed = [undefined, ...(tool === 'get_variables' && person.keepsKernel ? ['KERNEL_UNAVAILABLE'] : [])];
        expect(allowed, `${tool} after ${played.join(', ')}`).toContain(result.error);
        results.push(result);
      }
    }
    const told = JSON.stringify(results);
    const at = told.indexOf(MARKER);
    expect(at === -1 ? '' : told.slice(Math.max(at - 400, 0), at + 100), played.join(', ')).toBe('');
  }
}

/** Gives what an agent got from the step, if anything. */
async function take({ kind, cell, line, aimed }, person, played) {
  const cells = await person.cells();
  const hidden = [...cells.keys()].filter((index) => cells[index].source.includes(MARKER));
  const index = aimed && hidden.length > 0 ? hidden[cell % hidden.length] : cell % cells.length;
  if (cells.length === 0 && !['paste', 'undo', 'restart'].includes(kind)) return undefined;
  const lines = cells[index]?.source.split('\n') ?? [];
  const at = line % lines.length;
  played.push(`${kind} ${index}`);

  if (kind === 'edit') {
    const edits = [[`${lines[at]} #`], [lines[at].replace(MARKER, `${MARKER}_${line}`)], []];
    return void (await person.type(index, lines.toSpliced(at, 1, ...edits[cell % edits.length]).join('\n')));
  }
  if (kind === 'agentRuns' && line % 2 === 1)
    return person.call('evaluate', { notebookPath: person.path, source: 'login()' });
  if (kind === 'agentRuns') return person.call('run_cells', { notebookPath: person.path, cellIds: [cells[index].id] });
  if (kind === 'merge' && cells.length === 1) return undefined;
  // A cell merges with the one below it, so this puts the picked one first or last.
  if (kind === 'merge') return void (await person.merge(Math.min(Math.max(index - (line % 2), 0), cells.length - 2)));
  return person[kind](index, at);
}
