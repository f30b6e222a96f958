// Makes the changes of reactivity.ts. Each is tried first, and the try's outputs are compared with those of the real run.

import { openKernels } from '../src/kernels/index.ts';
import { loadPythonParser } from '../src/server/python-parser.ts';
import { Tries } from '../src/server/tries.ts';
import { addTo, type ChangeOptions, changingCommand, failOn, openCollection } from './collection.ts';
import { PYTHON } from './python.ts';
import { type Change, makeChanges, projectAfter, seededDice } from './reactivity/edits.ts';
import { type Action, LiveNotebook } from './reactivity/live-notebook.ts';
import { freshRun, judge, type Project, shownBy } from './reactivity/reference.ts';

const newTally = () => ({ tries: 0, stopped: 0, failed: 0, compared: 0, varying: 0, wrong: 0 });
type Tally = ReturnType<typeof newTally>;

/** `project` is the notebook after the action. */
async function tryThenRun(notebook: LiveNotebook, tries: Tries, action: Action, project: Project, tally: Tally) {
  const tell = (what: string, detail: unknown) =>
    console.error(`  ${what} after ${JSON.stringify(action).slice(0, 300)}: ${JSON.stringify(detail).slice(0, 900)}`);
  // A move runs nothing, so what is tried is the run of the cells that it left stale.
  if (action.do === 'move') await notebook.act(action);
  const card = action.do === 'move' ? { intent: notebook.staleIntent, pending: [] } : notebook.cardFor(action);
  const planned = new Set(notebook.runner.plan(card.intent, card.pending).cells.map(({ cellId }) => cellId));
  if (planned.size === 0) return void (await notebook.run(card.intent, card.pending));

  const before = new Map(notebook.document.cells.map(({ id, outputs }) => [id, shownBy(outputs)]));
  const attempt = tries.start({ ...card, added: notebook.ids });
  await attempt.done;
  attempt.cancel();
  const real = await notebook.run(card.intent, card.pending);
  tally.tries++;
  if (attempt.state.status !== 'done') {
    tally[attempt.state.status === 'stopped' ? 'stopped' : 'failed']++;
    return tell('No result', attempt.state);
  }

  const tried = new Map(attempt.ran.map(({ cellId, outputs }) => [cellId, shownBy(outputs)]));
  const ran = real.ran.map(({ cellId }) => cellId).filter((cellId) => planned.has(cellId));
  const pairs = notebook.document.cells.map(({ id, outputs }) =>
    // A cell that a try doesn't show is one that it says will stay as it is.
    tried.has(id) || ran.includes(id) ? { tried: tried.get(id) ?? before.get(id), real: shownBy(outputs) } : undefined,
  );
  const differing = pairs.map((pair) => (pair?.tried === pair?.real ? undefined : pair));
  const wrong = new Set<number>();
  for (const side of differing.some(Boolean) ? (['tried', 'real'] as const) : []) {
    const shown = differing.map((pair) => pair?.[side]);
    for (const { cell } of (await judge(project, shown, place)).wrong) wrong.add(cell);
  }
  for (const cell of wrong) tell('Wrong', { cell, ...pairs[cell] });
  const varying = differing.filter(Boolean).length - wrong.size;
  tally.compared += pairs.filter(Boolean).length - varying;
  tally.varying += varying;
  tally.wrong += wrong.size;
}

async function play(start: Project, changes: readonly Change[]): Promise<Tally> {
  const kernels = await openKernels({ root: place.folder, python: PYTHON });
  const kernel = await kernels.forNotebook({ directory: place.folder, metadata: {} });
  const notebook = await LiveNotebook.open(kernel, start.sources);
  const [tries, tally] = [new Tries({ ...notebook, kernel }), newTally()];
  notebook.allowsUnforeseen = true;
  try {
    await notebook.runAll();
    let project = start;
    for (const change of changes) {
      project = projectAfter(project, change);
      // With no files in the project, only cells change.
      await tryThenRun(notebook, tries, change as Action, project, tally);
    }
    return tally;
  } finally {
    tries.close();
    notebook.runner.dispose();
    await kernels.shutdown();
  }
}

function describe({ tries, stopped, failed, compared, varying, wrong }: Tally): string {
  return `${tries} tries (${stopped} stopped, ${failed} failed), ${wrong} wrong of ${compared} (${varying} left out)`;
}

const command = changingCommand('tries').parse();
const options = command.opts<ChangeOptions>();
const { notebooks, place } = openCollection(command, shownBy);
const total = newTally();
const parse = await loadPythonParser();
for (const { name, sources } of notebooks) {
  if (!(await freshRun({ sources }, place))) {
    console.log(`${name}: left out, as nbclient did not get through it`);
    continue;
  }
  const [count, dice] = [Math.ceil(options.edits / notebooks.length), seededDice(`${options.seed} ${name}`)];
  const tally = await play({ sources }, await makeChanges({ sources }, count, dice, parse, place));
  console.log(`${name}: ${describe(tally)}`);
  addTo(total, tally);
}

console.log(`In all: ${describe(total)}`);
failOn(
  total.compared === 0 && 'Nothing was checked.',
  total.failed > 0 && 'A try failed.',
  total.wrong > 0 && "A try's output differs from that of the real run.",
);
