// After a restart, from the command to a new result in the last cell of a slow notebook; and what storing costs.

import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { ANALYSIS_PYTHON, preparePeers } from '../compare/environments.ts';
import { jupyterLab, startJupyterLab } from '../compare/jupyterlab.ts';
import { marimo, SCRIPT, startMarimo } from '../compare/marimo.ts';
import { sayso } from '../compare/sayso.ts';
import type { NotebookApp } from '../compare/subject.ts';
import { markdownTable } from '../harness/markdown.ts';
import { BOOK, FIRST_SOURCE } from '../harness/notebooks.ts';
import { familyOf, killFamily, runToEnd, versionsIn } from '../harness/processes.ts';
import { describeRow, medianOf, type Results } from '../harness/results.ts';
import { FIRST_CELL, runAll, type Sayso, showLastCell, startSayso } from '../harness/sayso.ts';
import { now, type Stage } from '../harness/stage.ts';
import type { Suite } from '../harness/suite.ts';
import { Tab } from '../harness/tab.ts';
import { describeRatio } from '../harness/verdicts.ts';
import { DATA, editLastCell, IMPORTS, PRINTED, writeData, writeWork } from './work.ts';

const TRIAL = 'restart';
const [UNSTORED, FLOOR] = ['Sayso without the store', 'Floor'];
const ROWS = {
  result: 'After a restart, from the command to a new result',
  firstRun: 'The first Run all',
  afterLoad: '… from the load to the next cell’s output',
  afterFit: '… from the fit to the next cell’s output',
  memory: '… the kernel’s peak memory',
};
/** What is stored in the background has been written by then. */
const SETTLE_MS = 5000;
const RETRY_MS = 3000;
const MARIMO_SETTINGS = '[tool.marimo.runtime]\ncache_cells = true\nauto_instantiate = true\n';

const printed = ({ output }: NotebookApp, text: string) => ({ selector: output, text, mayBeBelow: true });
const editorOf = ({ editor }: NotebookApp) => ({ selector: editor, text: FIRST_SOURCE });

/** Its only large process is the kernel. */
function peakMemoryOf({ child }: Sayso): number {
  const peaks = familyOf(child.pid ?? 0)
    .slice(1)
    .map((pid) => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0));
  return 1024 * Math.max(...peaks);
}

async function firstRunInSayso(stage: Stage): Promise<void> {
  writeWork(stage);
  const [server, tab] = await Promise.all([startSayso(stage, { python: ANALYSIS_PYTHON }), Tab.open(stage)]);
  await tab.visit(server.link, FIRST_CELL);
  await tab.page.getByRole('button', { name: /^Kernel: .*Idle$/ }).waitFor();
  const sights = [PRINTED.load, PRINTED.next, PRINTED.fit, PRINTED.last].map((text) => printed(sayso, text));
  const watched = await Promise.all(sights.map((sight) => tab.lookOutFor(sight)));
  await runAll(tab.page);
  const [load = 0, next = 0, fit = 0, last = 0] = await Promise.all(watched.map((painted) => painted()));
  stage.record(ROWS.firstRun, last - (await tab.inputAt()));
  stage.record(ROWS.afterLoad, next - load);
  stage.record(ROWS.afterFit, last - fit);
  await sleep(stage.scaled(SETTLE_MS));
  stage.record(ROWS.memory, peakMemoryOf(server), 'bytes');
  await tab.close();
  await server.stop();
}

/** `run` is what a person does once the notebook shows. */
async function timeNewResult(
  stage: Stage,
  app: NotebookApp,
  serve: () => Promise<string>,
  run?: (tab: Tab) => Promise<unknown>,
): Promise<void> {
  const tab = await Tab.open(stage);
  const commandAt = now();
  await tab.visit(await serve(), editorOf(app));
  const painted = await tab.lookOutFor(printed(app, PRINTED.edited));
  await run?.(tab);
  stage.record(ROWS.result, (await painted()) - commandAt);
}

async function inSayso(stage: Stage): Promise<void> {
  await firstRunInSayso(stage);
  editLastCell(stage);
  const serve = async () => (await startSayso(stage, { python: ANALYSIS_PYTHON }, BOOK)).link;
  await timeNewResult(stage, sayso, serve, async ({ page }) => {
    await page.keyboard.press('ArrowDown');
    await showLastCell(page);
    await page.keyboard.press('ControlOrMeta+Enter');
    // A fit that took over 30 s needs a yes, since it computes if nothing stored fits.
    const yes = page.getByRole('dialog').getByRole('button', { name: 'Run', exact: true });
    yes.click({ force: true }).catch(() => {});
  });
}

async function inSaysoUnstored(stage: Stage): Promise<void> {
  const settings = JSON.stringify({ version: 1, isOn: false, maxBytes: 1e9 });
  for (const home of ['.local/share/sayso', 'Library/Application Support/sayso'])
    stage.write(`${home}/values.json`, settings, stage.home);
  await firstRunInSayso(stage);
}

async function inJupyterLab(stage: Stage): Promise<void> {
  writeWork(stage);
  editLastCell(stage);
  const serve = async (): Promise<string> => {
    const { origin, token } = await startJupyterLab(stage, ANALYSIS_PYTHON);
    return `${origin}/lab/tree/${BOOK}?token=${token}`;
  };
  await timeNewResult(stage, jupyterLab, serve, async (tab) => {
    await tab.page.getByText('(ipykernel) | Idle').waitFor();
    const began = tab.see(printed(jupyterLab, 'first cell')).then(() => true);
    // It ignores a run until it has a kernel, and shows no sure sign of that.
    do await jupyterLab.runAll(tab.page);
    while (!(await Promise.race([began, sleep(RETRY_MS)])));
  });
}

/** With these settings it runs every cell on opening, from its cache where it can. */
async function inMarimo(stage: Stage): Promise<void> {
  writeWork(stage);
  stage.write('pyproject.toml', MARIMO_SETTINGS);
  await marimo.convert?.(stage);
  const [first, tab] = await Promise.all([startMarimo(stage, ANALYSIS_PYTHON), Tab.open(stage)]);
  await tab.visit(first.link, printed(marimo, PRINTED.last));
  await sleep(SETTLE_MS);
  await tab.close();
  await killFamily(first.child);
  editLastCell(stage, SCRIPT);
  await timeNewResult(stage, marimo, async () => (await startMarimo(stage, ANALYSIS_PYTHON)).link);
}

async function onFloor(stage: Stage): Promise<void> {
  writeData(stage);
  const script = `${IMPORTS}\nopen("${DATA}", "rb").read()\nimport os\nos._exit(0)`;
  await stage.time(ROWS.result, () => runToEnd(stage, 'its end', [ANALYSIS_PYTHON, '-c', script]));
}

const SUBJECTS = {
  [FLOOR]: onFloor,
  [sayso.name]: inSayso,
  [UNSTORED]: inSaysoUnstored,
  [jupyterLab.name]: inJupyterLab,
  [marimo.name]: inMarimo,
};

/** Each gives Sayso's median over the subject's. */
const GOALS: readonly (readonly [goal: string, row: string, subject: string, most: number])[] = [
  ['15 times as fast as JupyterLab', ROWS.result, jupyterLab.name, 1 / 15],
  ['Twice as fast as marimo with its cell cache', ROWS.result, marimo.name, 1 / 2],
  ['Within 1.5 times the floor', ROWS.result, FLOOR, 1.5],
  ['Storing adds under 3% to the first run', ROWS.firstRun, UNSTORED, 1.03],
  ['Storing doesn’t double the kernel’s memory', ROWS.memory, UNSTORED, 2],
];

function table({ [TRIAL]: outcomes = {} }: Results): string {
  const subjects = Object.keys(SUBJECTS);
  const figures = Object.values(ROWS).map((row) => [row, ...subjects.map((name) => describeRow(outcomes[name], row))]);
  const verdicts = GOALS.map(([goal, row, subject, most]) => [
    goal,
    describeRatio(medianOf(outcomes[sayso.name], row) / medianOf(outcomes[subject], row), most),
  ]);
  return `${markdownTable(['Work', ...subjects], figures)}\n\n${markdownTable(['Goal', 'Reached'], verdicts)}`;
}

export const stored: Suite = {
  rounds: 1,
  patience: 5,
  trials: Object.entries(SUBJECTS).map(([subject, run]) => ({ name: TRIAL, subject, run })),
  prepare() {
    preparePeers();
    return versionsIn(ANALYSIS_PYTHON, 'ipykernel', 'jupyterlab', 'marimo', 'pandas', 'scikit-learn');
  },
  table,
};
