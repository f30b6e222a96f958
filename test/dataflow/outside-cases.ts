import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { python } from '../../scripts/tools.js';

/** What a restart would do to the last case's modules, folder and tables, at a small part of the cost. */
const FORGET = `
import os, sys
os.chdir(FOLDER)
os.environ["PATH"] = os.defpath
for name, module in list(sys.modules.items()):
    members = getattr(module, "__dict__", {})
    if FOLDER in str(members.get("__file__") or members.get("__path__")): del sys.modules[name]
sys.path[:] = [path for path in sys.path if path == "" or (os.path.isabs(path) and not path.startswith(FOLDER + "/"))]
sys.path_importer_cache.clear()
if "duckdb" in sys.modules: sys.modules["duckdb"].set_default_connection(sys.modules["duckdb"].connect())
if "logging" in sys.modules: sys.modules["logging"].root.handlers.clear()
`;

export const runOutside = (script, cwd) =>
  script && execFileSync(python, ['-B', '-c', script], { cwd, env: {}, stdio: 'pipe' });

/** Opens a case's cells in an emptied folder, and runs them all. */
export async function openCase(open, { setup, cells }) {
  const notebook = await open(cells);
  const { kernel, folder } = notebook;
  await kernel.evaluate(`exec(${JSON.stringify(FORGET)}, {'FOLDER': ${JSON.stringify(folder)}}) or ''`);
  for (const name of readdirSync(folder)) rmSync(join(folder, name), { recursive: true });
  runOutside(setup, folder);
  await notebook.runAll();
  return notebook;
}

/** After the step no cell is fresh and wrong, those that should stay fresh have, and the others come right. */
export async function playCase(open, { step, ...start }) {
  const notebook = await openCase(open, start);
  const before = notebook.document.cells.map(({ executionCount }) => executionCount);
  if (step.do === 'edit') await notebook.act(step);
  else runOutside(step.script, notebook.folder);

  // A file that a run has made before is there to be overwritten.
  const texts = () => notebook.texts.map((text) => text.replace(/^Overwriting /, 'Writing '));
  const isUpToDate = (state) => state === 'fresh' || state === 'error';
  const wrong = () => texts().filter((text, at) => isUpToDate(notebook.states[at]) && text !== step.expected[at]);
  await expect.poll(wrong, { timeout: 10_000 }).toEqual([]);
  await notebook.runner.checkDisk();
  expect(step.staysFresh.filter((at) => !isUpToDate(notebook.states[at]))).toEqual([]);
  if (step.do === 'outside')
    expect(notebook.document.cells.map(({ executionCount }) => executionCount)).toEqual(before);

  await notebook.runStale();
  expect({ texts: texts(), behind: notebook.states.filter((state) => !isUpToDate(state)) }).toEqual({
    texts: step.expected,
    behind: [],
  });
}
