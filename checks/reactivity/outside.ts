// Moves some of a notebook's numbers into data files and modules, so that there is something outside to change.

import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Parse } from '../../src/core/python/analysis/syntax.ts';
import { changeNumber, type Dice, pickNumber } from './edits.ts';
import type { Project } from './reference.ts';

export type Files = Readonly<Record<string, string>>;

/** Each gives the file for a number, the expression that reads it, and what the first cell has to import. */
const WAYS: readonly ((
  name: string,
  number: string,
) => { path: string; text: string; read: string; imports: string })[] = [
  (name, text) => ({
    path: `inputs/${name}.json`,
    text,
    read: `json_.load(open("inputs/${name}.json"))`,
    imports: 'json as json_',
  }),
  (name, number) => ({
    path: `inputs/${name}.csv`,
    text: `n\n${number}\n`,
    read: `polars_.read_csv("inputs/${name}.csv").item()`,
    imports: 'polars as polars_',
  }),
  (name, number) => ({
    path: `inputs/${name}.csv`,
    text: `n\n${number}\n`,
    read: `duckdb_.sql("from 'inputs/${name}.csv'").fetchall()[0][0]`,
    imports: 'duckdb as duckdb_',
  }),
  (name, number) => ({
    path: `${name}.py`,
    text: `def get():\n    return ${number}\n`,
    read: `${name}.get()`,
    imports: name,
  }),
];

/** A package that is installed in the check's folder. `install` gives it the version of its text. */
export const PACKAGES = 'site-packages';
const PACKAGE = 'installed_';
export const PACKAGE_FILE = `${PACKAGES}/${PACKAGE}/core.py`;

/** Adds a cell that calls the package, and one that shows what it gave. */
export function withPackage({ sources, files }: Project): Project {
  return {
    sources: [...sources, `import ${PACKAGE}\nanswer_ = ${PACKAGE}.get()`, 'print(answer_)'],
    files: { ...files, [PACKAGE_FILE]: 'def get():\n    return 1\n' },
  };
}

/** What an installer leaves besides the file. The package's first file stays as it was, so only its version tells. */
function install(text: string, folder: string): void {
  const site = join(folder, PACKAGES);
  const old = [...readdirSync(site).filter((name) => name.endsWith('-info')), `${PACKAGE}/__pycache__`];
  for (const name of old) rmSync(join(site, name), { recursive: true, force: true });
  mkdirSync(join(site, `${PACKAGE}-${/\d+/.exec(text)?.[0]}.dist-info`));
  const first = join(site, PACKAGE, '__init__.py');
  if (!existsSync(first)) writeFileSync(first, 'from .core import get\n');
}

/** About a third of the cells that have a number get it from a file. `prefix` keeps notebooks' files apart. */
export function withInputs(
  start: readonly string[],
  prefix: string,
  dice: Dice,
  parse: Parse,
): { sources: string[]; files: Files } {
  const [files, imports]: [Record<string, string>, Set<string>] = [{}, new Set()];
  const sources = start.map((source, index) => {
    const [number, way] = [pickNumber(source, dice, parse), dice.pick(WAYS)];
    if (!number || !way || (imports.size > 0 && dice.below(3) > 0) || /^%|^!/m.test(source)) return source;
    const input = way(`${prefix}_${'abcdefghij'[index % 10]}${'x'.repeat(index / 10)}`, number[0]);
    files[input.path] = input.text;
    imports.add(`import ${input.imports}`);
    return source.slice(0, number.index) + input.read + source.slice(number.index + number[0].length);
  });
  return { sources: [[...imports, 'pass'].join('\n'), ...sources], files };
}

export function changeFile(text: string): string {
  return text.replace(/\d+(\.\d+)?/, changeNumber);
}

export function writeFiles(files: Files, folder: string): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
    if (path === PACKAGE_FILE) install(text, folder);
  }
}
