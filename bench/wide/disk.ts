import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { PYTHON } from '../../checks/python.ts';
import { FIRST_SOURCE } from '../harness/notebooks.ts';
import { openWorkplace, runCells } from '../harness/sayso.ts';
import type { Stage } from '../harness/stage.ts';
import { atTwoSizes, type Benchmark, repeat } from './benchmark.ts';
import { recordIdleCpu } from './command.ts';
import { RUNNERS } from './reactivity.ts';

/** Long enough for the helper to have done what it puts off. */
const REST_MS = 2000;

function writeSmallFiles(stage: Stage, count: number): void {
  for (let n = 0; n < count; n++) stage.write(`in/${n}.json`, JSON.stringify({ n, text: 'x'.repeat(200) }));
}

const READERS: Record<string, (stage: Stage) => string> = {
  '10,000 small JSON files'(stage) {
    writeSmallFiles(stage, stage.scaled(10_000));
    return `import json\nfor n in range(${stage.scaled(10_000)}):\n    with open(f"in/{n}.json") as file: json.load(file)`;
  },
  'The first line of a 5 GB file'(stage) {
    stage.write('big.csv', 'n\n');
    truncateSync(join(stage.folder, 'big.csv'), 5e9);
    return 'open("big.csv").readline()';
  },
};

/** Each run writes other bytes than the last. */
const WRITERS: typeof READERS = {
  '10,000 small files'(stage) {
    writeSmallFiles(stage, stage.scaled(10_000));
    return `import time\nfor n in range(${stage.scaled(10_000)}):\n    with open(f"in/{n}.json", "w") as file: file.write(str(time.time_ns()))`;
  },
  'A 200 MB file, which is copied first': (stage) => overwriting(stage.scaled(200)),
  'A 1 GB file, which is too large for that': (stage) => overwriting(stage.scaled(1024)),
};

function overwriting(megabytes: number): string {
  return `import os\nwith open("big.bin", "wb") as file: file.writelines([os.urandom(1 << 20)] * ${megabytes})`;
}

export const reading = againstFloor('A cell that reads…', READERS, ['many-files', 'big-file']);
export const writing = againstFloor('A cell that overwrites…', WRITERS, ['write-many', 'write-large', 'write-huge']);

function againstFloor(title: string, cells: typeof READERS, names: readonly string[]): Benchmark {
  const trials = Object.entries(cells).flatMap(([row, write], n) =>
    Object.entries(RUNNERS).map(([subject, prepare]) => ({
      name: names[n] ?? row,
      subject,
      heading: subject,
      async run(stage: Stage) {
        const run = await prepare(stage, [write(stage)]);
        await repeat(7, () => sleep(REST_MS).then(() => stage.time(row, run)));
      },
    })),
  );
  return { title, trials };
}

export const watching = atTwoSizes(
  'watching',
  'At rest, having listed a folder and read from it',
  [100, 50_000, 'files'],
  async (stage, count) => {
    writeSmallFiles(stage, count);
    const source = 'import os\nprint(len(os.listdir("in")), open("in/1.json").read())';
    const workplace = await openWorkplace(stage, [{ source: FIRST_SOURCE }, { source }], {
      python: PYTHON,
      mode: 'auto',
    });
    await runCells(workplace.agent, [1]);
    await recordIdleCpu(stage, workplace);
  },
);
