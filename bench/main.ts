// `npm run bench`. docs/reference/timings.md has the method.

import { mkdirSync } from 'node:fs';
import { cpus, totalmem, type } from 'node:os';
import { resolve } from 'node:path';
import { Argument, InvalidArgumentError, Option, program } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { packagePath } from '../src/system/package-root.ts';
import { comparison } from './compare/index.ts';
import { fillIn } from './harness/markdown.ts';
import { describeRuns, readResults, writeResults } from './harness/results.ts';
import { runRounds, type Trial } from './harness/suite.ts';
import { openBrowser } from './harness/tab.ts';
import { lab } from './lab/index.ts';
import { relay } from './lab/relay.ts';
import { overhead } from './overhead/index.ts';
import { running } from './run/index.ts';
import { stored } from './stored/index.ts';
import { wide } from './wide/index.ts';

const CAP_MS = 30_000;
const SUITES = {
  compare: () => comparison,
  wide: () => wide,
  lab: () => lab,
  relay: () => relay,
  run: running,
  stored: () => stored,
  overhead: (folder?: string) => overhead(folder ?? program.error('Name a folder of notebooks.')),
};

interface Options {
  readonly trials?: string;
  readonly subjects?: string;
  readonly rounds?: number;
  readonly minutes: number;
  readonly patience: number;
  readonly scale?: number;
  readonly profile?: string;
  readonly results?: string;
  readonly write?: boolean;
}

program
  .name('npm run bench --')
  .addArgument(new Argument('[suite]').choices(Object.keys(SUITES)).default('compare'))
  .argument('[folder]', 'the notebooks for `overhead` and `run`')
  .option('--trials <names>', 'only these, separated by commas')
  .option('--subjects <names>', 'only these, separated by commas')
  .option('--rounds <number>', '0 prints the results that are kept', toNumber)
  .option('--minutes <number>', 'repeats the slowest trials less often, so as to end in this time', toNumber, 10.5)
  .option('--patience <factor>', `multiplies the cap of ${CAP_MS / 1000} s on each wait`, toNumber, 1)
  .option('--results <file>', 'the JSON file in which results are kept and merged (default: .cache/bench/SUITE.json)')
  .option('--write', 'puts the table into the manual')
  .addOption(
    new Option('--scale <factor>', 'multiplies sizes; keeps no results').argParser(toNumber).conflicts('write'),
  )
  .addOption(new Option('--profile <folder>', 'writes CPU profiles; keeps no results').conflicts('write'))
  .action(benchmark);
await program.parseAsync();
process.exit();

async function benchmark(name: keyof typeof SUITES, folder: string | undefined, options: Options): Promise<void> {
  const suite = SUITES[name](folder);
  const {
    rounds = suite.rounds,
    scale = 1,
    profile,
    results: file = packagePath(`.cache/bench/${name}.json`),
  } = options;
  const [wanted, allowed] = [
    picker(suite.trials, 'name', options.trials),
    picker(suite.trials, 'subject', options.subjects),
  ];
  const keeps = scale === 1 && !profile;
  const results = keeps ? readResults(file) : {};

  if (rounds > 0) {
    if (profile) mkdirSync(profile, { recursive: true });
    const conditions = {
      capMs: CAP_MS * options.patience * (suite.patience ?? 1),
      scale,
      profiles: profile && resolve(profile),
    };
    const setting = [...(await describeMachine()), ...suite.prepare()];
    const plan = { trials: suite.trials.filter(wanted).filter(allowed), rounds, minutes: options.minutes };
    for await (const { trial, outcome } of runRounds(plan, conditions, setting)) {
      results[trial.name] = { ...results[trial.name], [trial.subject]: outcome };
      if (keeps) writeResults(file, results);
    }
    await (await openBrowser()).close();
  }

  if (Object.keys(results).length === 0) program.error('Nothing has been measured.');
  const report = `${suite.table(results)}\n\n${describeRuns(results)}`;
  console.log(`\n${report}`);
  if (keeps) console.error(`\nEvery sample is in ${file}.`);
  if (options.write) fillIn(packagePath(`docs/${suite.page ?? 'performance.md'}`), name, report);
}

function picker(trials: readonly Trial[], key: 'name' | 'subject', list?: string): (trial: Trial) => boolean {
  const known = [...new Set(trials.map((trial) => trial[key].toLowerCase()))];
  const names = list?.toLowerCase().split(',') ?? known;
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) program.error(`"${unknown}" is none of ${known.join(', ')}.`);
  return (trial) => names.includes(trial[key].toLowerCase());
}

async function describeMachine(): Promise<string[]> {
  return [
    `${type()} on ${cpus().length} cores of ${cpus()[0]?.model.trim()} with ${Math.round(totalmem() / 2 ** 30)} GiB`,
    `Sayso ${manifest.version}`,
    `Node ${process.versions.node}`,
    `Chromium ${(await openBrowser()).version()}`,
  ];
}

function toNumber(text: string): number {
  if (!(Number(text) >= 0)) throw new InvalidArgumentError('It has to be a number, and not negative.');
  return Number(text);
}
