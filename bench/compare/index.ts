import { markdownTable } from '../harness/markdown.ts';
import { describeRow, medianOf, type Results } from '../harness/results.ts';
import type { Stage } from '../harness/stage.ts';
import type { Suite, Trial } from '../harness/suite.ts';
import { NOT_MEASURED } from '../harness/verdicts.ts';
import { askForCards, workOverMcp } from './agent-trials.ts';
import { preparePeers } from './environments.ts';
import * as floor from './floor-trials.ts';
import { type Goal, LINES } from './goals.ts';
import { jupyterMcpServer } from './jupyter-mcp-server.ts';
import { jupyterLab } from './jupyterlab.ts';
import { marimo } from './marimo.ts';
import * as page from './page-trials.ts';
import { sayso } from './sayso.ts';
import type { NotebookApp } from './subject.ts';
import { FLUSH, PRINT } from './work.ts';

const FLOOR = 'Floor';
const PEERS = [jupyterLab.name, marimo.name, jupyterMcpServer.name];
const SUBJECTS = [sayso.name, ...PEERS, FLOOR];

function inEveryApp(
  name: string,
  run: (stage: Stage, app: NotebookApp) => Promise<void>,
  onFloor?: Trial['run'],
): Trial[] {
  const trials = [sayso, jupyterLab, marimo].map(
    (app): Trial => ({ name, subject: app.name, run: (stage) => run(stage, app) }),
  );
  // The floor comes next to Sayso, which is judged by it.
  return onFloor ? [{ name, subject: FLOOR, run: onFloor }, ...trials] : trials;
}

/** Sayso beside its peers and the floor. */
export const comparison: Suite = {
  rounds: 3,
  prepare: preparePeers,
  trials: [
    ...inEveryApp('start', page.start, floor.runOne),
    ...inEveryApp('open', page.openLarge),
    ...inEveryApp('open-huge', page.openHuge),
    ...inEveryApp('run-all', page.runAll, floor.runAll),
    ...Object.entries({ print: PRINT, flush: FLUSH }).flatMap(([name, flood]) =>
      inEveryApp(
        name,
        (stage, app) => page.print(stage, app, flood),
        (stage) => floor.print(stage, flood),
      ),
    ),
    ...[sayso, jupyterMcpServer].map(
      (server): Trial => ({ name: 'agent', subject: server.name, run: (stage) => workOverMcp(stage, server) }),
    ),
    { name: 'card', subject: sayso.name, run: askForCards },
  ],
  table: (results) =>
    markdownTable(
      ['Work', ...SUBJECTS, 'Goal', 'Reached'],
      LINES.filter(([trial]) => results[trial]).map(([trial, row, goal]) => [
        row,
        ...SUBJECTS.map((subject) => describeRow(results[trial]?.[subject], row)),
        goal?.text ?? '',
        goal ? judge(goal, results[trial] ?? {}, row) : '',
      ]),
    ),
};

function judge(goal: Goal, outcomes: Results[string], row: string): string {
  const own = outcomes[sayso.name]?.figures[row]?.samples;
  if (!own) return NOT_MEASURED;
  const peers = PEERS.map((peer) => medianOf(outcomes[peer], row)).filter(Number.isFinite);
  return goal.judge({
    sayso: medianOf(outcomes[sayso.name], row),
    range: [Math.min(...own), Math.max(...own)],
    bestPeer: peers.length > 0 ? Math.min(...peers) : NaN,
    floor: medianOf(outcomes[FLOOR], row),
  });
}
