// What a person waits for, done alike in every program that shows a notebook.

import { setTimeout as sleep } from 'node:timers/promises';
import { BOOK, chainedCells, FIRST_SOURCE, notebookText, ordinaryCells } from '../harness/notebooks.ts';
import { now, type Stage } from '../harness/stage.ts';
import { median } from '../harness/statistics.ts';
import { Tab } from '../harness/tab.ts';
import { retype, timeTyping } from '../harness/typing.ts';
import { ROWS } from './rows.ts';
import type { NotebookApp } from './subject.ts';
import {
  type Flood,
  floodSource,
  largeNotebook,
  REPEATS,
  RUN_ALL_CELLS,
  recordKept,
  SMALL_CELLS,
  sum,
} from './work.ts';

/** How long after a cell has ended its last line may still come. */
const STRAGGLER_MS = 1000;
const RETRY_MS = 700;
const SMALL_NOTEBOOK = notebookText(ordinaryCells(SMALL_CELLS));

export async function start(stage: Stage, app: NotebookApp): Promise<void> {
  const { tab, commandAt, paintedAt } = await open(stage, app, SMALL_NOTEBOOK, BOOK);
  stage.record(ROWS.start, paintedAt - commandAt);
  stage.record(ROWS.script, await tab.scriptBytesBy(paintedAt), 'bytes');
  await tab.calm();
  stage.record(ROWS.scriptAtRest, await tab.scriptBytesBy(now()), 'bytes');
  await warmUp(tab, app);
  const times: number[] = [];
  for (let n = 1; n <= REPEATS; n++) times.push(await timeShiftEnter(tab, app, n));
  stage.record(ROWS.shiftEnter, median(times));
  stage.record(ROWS.keySmall, await timeTyping(tab, app.editor));
}

export async function openLarge(stage: Stage, app: NotebookApp): Promise<void> {
  const { tab, ms } = await open(stage, app, await largeNotebook(stage, 1000, 10e6));
  stage.record(ROWS.open, ms);
  await warmUp(tab, app);
  stage.record(ROWS.key, await timeTyping(tab, app.editor));
}

export async function openHuge(stage: Stage, app: NotebookApp): Promise<void> {
  const { tab, ms } = await open(stage, app, await largeNotebook(stage, 10_000, 20e6));
  stage.record(ROWS.openHuge, ms);
  await sleep(1000);
  stage.record(ROWS.heap, await stage.within('its heap', tab.heapBytes()), 'bytes');
}

export async function runAll(stage: Stage, app: NotebookApp): Promise<void> {
  const length = stage.scaled(RUN_ALL_CELLS);
  const { tab } = await open(stage, app, notebookText(chainedCells(length)));
  await warmUp(tab, app);
  await app.showLastCell(tab.page, length);
  await tab.calm();
  const lastOutput = { selector: app.output, text: `step ${length - 1}`, mayBeBelow: true };
  stage.record(ROWS.runAll, await tab.timeInput(() => app.runAll(tab.page), lastOutput));
}

/** It lasts until the cell has ended and its last line shows; where that line is dropped, until the cell has ended. */
export async function print(stage: Stage, app: NotebookApp, flood: Flood): Promise<void> {
  const { tab } = await open(stage, app, SMALL_NOTEBOOK);
  await warmUp(tab, app);
  await retype(tab, app.editor, floodSource(stage, flood));
  const ended = await tab.lookOutFor({ selector: app.output, text: 'line ', when: app.idle });
  const lastLine = await tab.lookOutFor({ selector: app.output, text: `line ${stage.scaled(flood.lines) - 1}` });
  await tab.page.keyboard.press('ControlOrMeta+Enter');
  const endedAt = await ended();
  const lastLineAt = await Promise.race([lastLine().catch(() => 0), sleep(STRAGGLER_MS, 0)]);
  const inputAt = await tab.inputAt();
  stage.record(flood.row, Math.max(endedAt, lastLineAt) - inputAt);
  stage.record(ROWS.freeze, await tab.longestFreezeSince(inputAt));
  recordKept(stage, flood, await app.keptOutput(tab.page, stage));
}

async function open(
  stage: Stage,
  app: NotebookApp,
  notebook: string,
  named?: string,
): Promise<{ tab: Tab; commandAt: number; paintedAt: number; ms: number }> {
  stage.write(BOOK, notebook);
  await app.convert?.(stage);
  const tab = await Tab.open(stage);
  const commandAt = now();
  const link = await app.serve(stage, named);
  return { tab, commandAt, ...(await tab.visit(link, { selector: app.editor, text: FIRST_SOURCE })) };
}

/** Runs one cell, which proves that it was editable, and leaves the kernel started and the page at rest. */
async function warmUp(tab: Tab, app: NotebookApp): Promise<void> {
  const { source, result } = sum(0);
  const shown = await tab.lookOutFor({ selector: app.output, text: result });
  // This isn't the work that is timed, so it must not read as work that did not finish.
  const ran = shown().catch(() => Promise.reject(new Error('The first cell could not be run.')));
  ran.catch(() => {});
  // JupyterLab ignores a run until it has a kernel, and shows no sure sign of that.
  do {
    await retype(tab, app.editor, source);
    await tab.page.keyboard.press('Shift+Enter');
  } while (!(await Promise.race([ran, sleep(RETRY_MS)])));
  await tab.calm();
}

async function timeShiftEnter(tab: Tab, app: NotebookApp, n: number): Promise<number> {
  const { source, result } = sum(n);
  await retype(tab, app.editor, source);
  return tab.timeInput(() => tab.page.keyboard.press('Shift+Enter'), { selector: app.output, text: result });
}
