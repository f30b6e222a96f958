// Makes seeded changes to each notebook in a folder, and after each compares what Sayso shows as up to date with
// nbclient's run from the top. It works on a copy of the folder.

import { loadPythonParser } from '../src/server/python-parser.ts';
import { addTo, type ChangeOptions, changingCommand, failOn, openCollection } from './collection.ts';
import { type Change, errorsIn, isRestart, makeChanges, projectAfter, seededDice } from './reactivity/edits.ts';
import { PACKAGE_FILE, withInputs, withPackage, writeFiles } from './reactivity/outside.ts';
import { judge, type Place, type Project, shownBy } from './reactivity/reference.ts';
import { StoringHost } from './reactivity/storing-host.ts';
import { openIpyflow, openSayso, type Subject } from './reactivity/subjects.ts';

const MAX_RUN_SHARE = 0.5;
const MAX_STALE_SHARE = 0.05;

const newTally = () => ({
  changes: 0,
  compared: 0,
  leftOut: 0,
  wrong: 0,
  ran: 0,
  below: 0,
  cells: 0,
  stale: 0,
  blocked: 0,
  /** Cells that went stale for a file that none had read. */
  needless: 0,
});
type Tally = ReturnType<typeof newTally>;

async function play(subject: Subject, start: Project, changes: readonly Change[], place: Place): Promise<Tally> {
  const tally = newTally();
  let project = start;
  const compare = async (change: Change): Promise<void> => {
    const upToDate = subject
      .cells()
      .map(({ state, shown }) => (state === 'fresh' || state === 'error' ? shown : undefined));
    const { compared, leftOut, wrong } = await judge(project, upToDate, place);
    tally.compared += compared;
    tally.leftOut += leftOut;
    tally.wrong += wrong.length;
    for (const each of wrong)
      console.error(`  Wrong after ${JSON.stringify(change)}: ${JSON.stringify(each).slice(0, 600)}`);
  };
  const count = (state: string) => subject.cells().filter((cell) => cell.state === state).length;

  for (const change of changes) {
    project = projectAfter(project, change);
    const { sources } = project;
    tally.changes++;
    if (change.do === 'write' && change.path === PACKAGE_FILE) {
      // Only a restart takes in an upgrade.
      writeFiles({ [change.path]: change.text }, place.folder);
      await subject.runner?.restart();
      await subject.catchUp?.(sources.length - 1);
    } else if (change.do === 'write') {
      const before = count('stale');
      writeFiles({ [change.path]: change.text }, place.folder);
      await subject.runner?.checkDisk();
      if (change.isUnread) tally.needless += count('stale') - before;
      await compare(change);
      tally.ran += (await subject.runStale?.()) ?? 0;
      const reader = sources.findIndex((source) => source.includes(change.path.replace('.py', '.get')));
      tally.below += reader < 0 ? 0 : sources.length - reader;
    } else {
      if (change.do === 'restart') await subject.runner?.restart();
      if (change.do === 'reopen') await subject.reopen?.();
      tally.ran += await subject.act(isRestart(change) ? { do: 'run', cell: change.cell } : change);
      const first = isRestart(change) ? 0 : change.do === 'move' ? Math.min(change.cell, change.to) : change.cell;
      tally.below += sources.length - first;
    }
    tally.cells += sources.length;
    tally.stale += count('stale');
    tally.blocked += count('blocked');
    await compare(change);
    // The changes that follow are to meet cells that have run.
    if (isRestart(change)) {
      await subject.catchUp?.(change.cell);
      await compare(change);
    }
  }
  await subject.close();
  return tally;
}

function describe({ changes, compared, leftOut, wrong, ran, below, cells, stale, blocked }: Tally): string {
  const share = (part: number, whole: number) => `${((100 * part) / (whole || 1)).toFixed(1)}%`;
  return [
    `${changes} changes`,
    `${wrong} wrong of ${compared} (${leftOut} left out)`,
    `ran ${ran} of ${below} (${share(ran, below)})`,
    `${share(stale, cells)} stale`,
    `${share(blocked, cells)} blocked`,
  ].join(', ');
}

const command = changingCommand('reactivity')
  .option('--outside', 'move some numbers into data files and modules, change those too, and restart the kernel')
  .option(
    '--stored',
    'store the values of every cell, however quick, restart the kernel and Sayso, and upgrade a package',
  )
  .option('--ipyflow <python>', 'judge ipyflow instead, as installed in this Python')
  .parse();
const options = command.opts<ChangeOptions & { outside?: true; stored?: true; ipyflow?: string }>();
const { notebooks, place } = openCollection(command, shownBy);
const { ipyflow } = options;
const host = options.stored && new StoringHost(place.folder);
const open = (sources: readonly string[]) =>
  ipyflow ? openIpyflow(sources, place.folder, ipyflow) : openSayso(sources, place.folder, shownBy, host);
const total = newTally();
const parse = await loadPythonParser();
for (const { name, sources } of notebooks) {
  const dice = seededDice(`${options.seed} ${name}`);
  const own: Project = options.outside ? withInputs(sources, name.replace(/[^a-z]/gi, ''), dice, parse) : { sources };
  const start = host ? withPackage(own) : own;
  const errors = await errorsIn(start, place);
  if (errors === undefined) {
    console.log(`${name}: left out, as nbclient did not get through it`);
    continue;
  }
  if (errors > 0 && errors > ((await errorsIn({ sources }, place)) ?? 0))
    console.log(`${name}: ${errors} cells fail from the start, for what the check has added to it`);
  const count = Math.ceil(options.edits / notebooks.length);
  const changes = await makeChanges(start, count, dice, parse, place, options.stored);
  host?.turnTo(name);
  writeFiles(start.files ?? {}, place.folder);
  const tally = await play(await open(start.sources), start, changes, place);
  console.log(`${name}: ${describe(tally)}`);
  addTo(total, tally);
}

console.log(`In all: ${describe(total)}`);
if (host) console.log(host.describe());
failOn(
  host?.loaded === 0 && 'No cell was loaded from the store.',
  total.changes === 0 && 'Nothing was checked.',
  total.wrong > 0 && 'A cell that is shown as up to date differs from a run from the top.',
  total.needless > 0 && 'A cell went stale for a file that it had not read.',
  // The cells that a restart loads count as run.
  !host &&
    total.ran > MAX_RUN_SHARE * total.below &&
    'More than half as many cells ran as "run this and all below" would run.',
  total.stale >= MAX_STALE_SHARE * total.cells && 'One cell in twenty, or more, was left stale.',
);
