// What the checks that run a folder of notebooks have in common.

import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { readNotebooks } from './reactivity/notebooks.ts';
import type { Place } from './reactivity/reference.ts';

export interface ChangeOptions {
  readonly edits: number;
  readonly seed: string;
}

export function checkCommand(name: string, seconds: number): Command {
  return new Command(`npm run check:${name} --`)
    .argument('<folder>', 'a folder of notebooks that run from the top')
    .option('--only <pattern>', 'take only the notebooks whose names match')
    .option('--seconds <limit>', 'the most that a cell may take', Number, seconds);
}

/** For a check that makes seeded changes. It leaves out a notebook or a change that takes too long. */
export function changingCommand(name: string): Command {
  return checkCommand(name, 120)
    .option('--edits <count>', 'how many changes to make in all', Number, 150)
    .option('--seed <text>', 'another seed gives other changes', '1');
}

/** The notebooks that a parsed command names, and a copy of their folder. That and Sayso's own go with this process. */
export function openCollection(
  command: Command,
  show: Place['show'],
): { notebooks: ReturnType<typeof readNotebooks>; place: Place } {
  const { only = '', seconds } = command.opts<{ only?: string; seconds: number }>();
  const [folder = ''] = command.args;
  const notebooks = readNotebooks(folder).filter(({ name }) => new RegExp(only).test(name));
  if (notebooks.length === 0) command.error(`There are no such notebooks in ${folder}.`);

  const scratch = mkdtempSync(join(tmpdir(), 'sayso-check-'));
  process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
  process.env.SAYSO_HOME = join(scratch, 'home');
  const place = { folder: join(scratch, 'notebooks'), seconds, show };
  cpSync(folder, place.folder, { recursive: true });
  return { notebooks, place };
}

export function addTo<Key extends string>(total: Record<Key, number>, tally: Record<Key, number>): void {
  for (const key of Object.keys(total) as Key[]) total[key] += tally[key];
}

/** The check fails if any of these is a sentence. */
export function failOn(...misses: (string | false)[]): void {
  for (const miss of misses.filter(Boolean)) {
    console.error(miss);
    process.exitCode = 1;
  }
}
