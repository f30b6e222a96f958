import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Output } from '../../src/core/notebook/output.ts';
import { hashSource } from '../../src/core/text.ts';
import { packagePath } from '../../src/system/package-root.ts';
import { PYTHON } from '../python.ts';
import script from './fresh_run.py?raw';
import { textOf } from './live-notebook.ts';
import { type Files, writeFiles } from './outside.ts';

const CACHE = packagePath('.cache/fresh-runs');
const RETRIES = 2;
/** A picture made from unseeded numbers can come out the same several times running. */
const PICTURE_RETRIES = 6;

/** Turns a cell's outputs into what is compared of them. */
export type Show = (outputs: readonly Output[]) => string;

/** Leaves out memory addresses and the time of day. */
export function steady(text: string): string {
  return text.replace(/0x[0-9a-f]{6,}|\d\d:\d\d:\d\d|\w{3}, \d\d \w{3} \d{4}/g, '…');
}

/** A cell's text, and a hash of each of its pictures. */
export function shownBy(outputs: readonly Output[]): string {
  const pictures = outputs.flatMap((output) => ('data' in output && output.data['image/png']) || []);
  const text = steady(textOf({ outputs }));
  return [text, ...pictures.map((picture) => hashSource(String(picture).trim()))].join('\n');
}

export interface Project {
  readonly sources: readonly string[];
  /** Those that its cells read. */
  readonly files?: Files;
}

export interface Place {
  readonly folder: string;
  /** The most that one cell may take. */
  readonly seconds: number;
  readonly show: Show;
}

/** What nbclient shows for each cell, or null if it didn't get through. Each `attempt` is a run of its own, and is kept. */
export async function freshRun({ sources, files }: Project, place: Place, attempt = 0): Promise<string[] | null> {
  const input = JSON.stringify(sources);
  const path = join(
    CACHE,
    `${hashSource(input + place.show + (files ? JSON.stringify(files) : ''))}-${place.seconds}-${attempt}.json`,
  );
  if (existsSync(path)) return JSON.parse(readFileSync(path, 'utf8'));
  writeFiles(files ?? {}, place.folder);
  const running = promisify(execFile)(PYTHON, ['-c', script, String(place.seconds)], {
    cwd: place.folder,
    // A module that is rewritten within a second, to the same size, would be loaded from its compiled copy.
    env: { ...process.env, PYTHONDONTWRITEBYTECODE: '1' },
    maxBuffer: 1 << 30,
  });
  running.child.stdin?.end(input);
  const cells: Output[][] | null = JSON.parse((await running).stdout);
  const shown = cells?.map(place.show) ?? null;
  const result = shown?.some((text) => text.includes('!MemoryError')) ? null : shown;
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(path, JSON.stringify(result));
  return result;
}

export interface Verdict {
  readonly compared: number;
  /** Cells that differ between fresh runs, as with unseeded numbers or timings. */
  readonly leftOut: number;
  readonly wrong: readonly { readonly cell: number; readonly shown: string; readonly expected: string }[];
}

/** Judges the cells that are shown as up to date. For the others, `shown` holds nothing. */
export async function judge(project: Project, shown: readonly (string | undefined)[], place: Place): Promise<Verdict> {
  const expected = (await freshRun(project, place)) ?? [];
  const claimed = shown.flatMap((text, cell) =>
    text === undefined ? [] : { cell, shown: text, expected: expected[cell] ?? '' },
  );
  const differing = claimed.filter((each) => each.shown !== each.expected);
  let wrong = differing;
  const retries = () => (wrong.some((each) => each.shown.includes('<Figure')) ? PICTURE_RETRIES : RETRIES);
  for (let attempt = 1; attempt <= retries() && wrong.length > 0; attempt++) {
    const again = await freshRun(project, place, attempt);
    wrong = wrong.filter(({ cell }) => again?.[cell] === expected[cell]);
  }
  const leftOut = differing.length - wrong.length;
  return { compared: claimed.length - leftOut, leftOut, wrong };
}
