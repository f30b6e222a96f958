// The notebook that every subject gets: a large load, a slow fit, and a last cell that needs both.

import { execFileSync } from 'node:child_process';
import { closeSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { ANALYSIS_PYTHON } from '../compare/environments.ts';
import { BOOK, FIRST_SOURCE, notebookText } from '../harness/notebooks.ts';
import type { Stage } from '../harness/stage.ts';

export const DATA = 'data.csv';
export const IMPORTS = 'import pandas as pd\nfrom sklearn.ensemble import GradientBoostingRegressor';
/** What the cells after the imports print, in order. */
export const PRINTED = { load: 'is loaded', next: 'rows:', fit: 'is fitted', last: 'old score', edited: 'new score' };

const DATA_BYTES = 500e6;
const FIT_SECONDS = 60;
const COLUMNS = 20;
const FIT_ROWS = 10_000;
const TRIAL_TREES = 10;

/** A number takes eight bytes here as in memory, so the file and the frame have one size. */
const BLOCK = Array.from({ length: FIT_ROWS }, () =>
  Array.from({ length: COLUMNS }, () => Math.random().toFixed(5)).join(),
).join('\n');

const fitSource = (trees: number): string => `sample = df.head(${FIT_ROWS}).to_numpy(copy=True)
model = GradientBoostingRegressor(n_estimators=${trees}, random_state=0).fit(sample[:, 1:], sample[:, 0])`;

let secondsPerTree: number | undefined;

/** It is found once, so that every subject does the same work. */
function timeOneTree(): number {
  const script = `${IMPORTS}
import numpy, time
df = pd.DataFrame(numpy.random.rand(${FIT_ROWS}, ${COLUMNS}).round(5))
began = time.process_time()
${fitSource(TRIAL_TREES)}
print((time.process_time() - began) / ${TRIAL_TREES})`;
  return Number(execFileSync(ANALYSIS_PYTHON, ['-c', script], { encoding: 'utf8' }));
}

export function writeData(stage: Stage): void {
  const file = openSync(join(stage.folder, DATA), 'w');
  writeSync(file, `${Array.from({ length: COLUMNS }, (_, n) => `x${n}`).join()}\n`);
  for (let bytes = 0; bytes < stage.scaled(DATA_BYTES); ) bytes += writeSync(file, `${BLOCK}\n`);
  closeSync(file);
}

export function writeWork(stage: Stage): void {
  secondsPerTree ??= timeOneTree();
  const sources = [
    FIRST_SOURCE,
    IMPORTS,
    `df = pd.read_csv("${DATA}")\nprint("${PRINTED.load}")`,
    `print("${PRINTED.next}", len(df))`,
    `${fitSource(stage.scaled(FIT_SECONDS / secondsPerTree))}\nprint("${PRINTED.fit}")`,
    `rest = df.tail(1000).to_numpy()\nprint("${PRINTED.last}", model.score(rest[:, 1:], rest[:, 0]))`,
  ];
  writeData(stage);
  stage.write(BOOK, notebookText(sources.map((source) => ({ source }))));
}

/** So that no program can show a result that it has kept. */
export function editLastCell(stage: Stage, file = BOOK): void {
  const text = readFileSync(join(stage.folder, file), 'utf8');
  stage.write(file, text.replace(new RegExp(`(print\\(\\\\?["'])${PRINTED.last}`), `$1${PRINTED.edited}`));
}
