// What the extension adds to the person's own runs in JupyterLab.

import { execFileSync } from 'node:child_process';
import { pythonIn } from '../../scripts/tools.js';
import { packagePath } from '../../src/system/package-root.ts';
import { jupyterLab, startJupyterLab } from '../compare/jupyterlab.ts';
import { RUN_ALL_CELLS } from '../compare/work.ts';
import { markdownTable } from '../harness/markdown.ts';
import { BOOK, chainedCells, FIRST_SOURCE, notebookText } from '../harness/notebooks.ts';
import { versionsIn } from '../harness/processes.ts';
import { describeRow, medianOf } from '../harness/results.ts';
import type { Stage } from '../harness/stage.ts';
import type { Suite } from '../harness/suite.ts';
import { Tab } from '../harness/tab.ts';
import { describeRatio } from '../harness/verdicts.ts';

export const PYTHON = pythonIn(packagePath('.cache/lab/python'));
const TRIAL = 'run-all';
const GOAL = 1.1;
const HEADINGS = { plain: 'JupyterLab alone', sayso: 'With the extension' };
const ROWS = { time: `Run all, ${RUN_ALL_CELLS} small cells`, busy: "The page's CPU time for that" };

export const lab: Suite = {
  rounds: 5,
  trials: Object.keys(HEADINGS).map((subject) => ({
    name: TRIAL,
    subject,
    run: (stage) => runAll(stage, subject === 'sayso'),
  })),
  prepare() {
    execFileSync(process.execPath, [packagePath('scripts/lab.js'), '--tests'], { stdio: 'inherit' });
    return versionsIn(PYTHON, 'jupyterlab', 'ipykernel');
  },
  table({ [TRIAL]: { plain, sayso } = {} }) {
    const rows = Object.values(ROWS).map((row) => [row, describeRow(plain, row), describeRow(sayso, row)]);
    const verdict = describeRatio(medianOf(sayso, ROWS.time) / medianOf(plain, ROWS.time), GOAL);
    return `${markdownTable(['', ...Object.values(HEADINGS)], rows)}\n\nWithin ${GOAL}× of JupyterLab alone: ${verdict}.`;
  },
};

async function runAll(stage: Stage, follows: boolean): Promise<void> {
  const length = stage.scaled(RUN_ALL_CELLS);
  stage.write(BOOK, notebookText(chainedCells(length)));
  const { origin, token } = await startJupyterLab(stage, PYTHON);
  const tab = await Tab.open(stage);
  const { page } = tab;
  // This browser has no WebMCP, and without it the extension stays out of every run. No tool is called here.
  if (follows) await page.addInitScript(() => Object.assign(document, { modelContext: { registerTool() {} } }));
  await tab.visit(`${origin}/lab/tree/${BOOK}?token=${token}`, { selector: jupyterLab.editor, text: FIRST_SOURCE });
  await page.getByText('(ipykernel) | Idle').waitFor();
  if (follows) await page.locator('#sayso-agent .mode-button').waitFor({ state: 'attached' });
  await jupyterLab.showLastCell(page, length);
  await tab.calm();

  const busyBefore = await tab.busyMs();
  const lastOutput = { selector: jupyterLab.output, text: `step ${length - 1}`, mayBeBelow: true };
  stage.record(ROWS.time, await tab.timeInput(() => jupyterLab.runAll(page), lastOutput));
  stage.record(ROWS.busy, (await tab.busyMs()) - busyBefore);
}
