import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { tempFolder } from '../../../test/support/folder.ts';
import { StoredLog } from './stored-log.ts';

function logWith(text) {
  const path = join(tempFolder(), 'log');
  writeFileSync(path, text);
  return { path, log: new StoredLog(path, { version: 1 }, z.object({ n: z.int() })) };
}

test('a file that a power cut left empty counts as none', () => {
  expect([logWith('').log.read(), logWith('\0\0\0').log.read()]).toEqual([null, null]);
});

test('a file of another version or shape is named, and nothing is added to it', () => {
  const { path, log } = logWith('{"version":2}');
  expect(() => log.read()).toThrow(`Can't read ${path}: it has format 2, and this Sayso reads 1`);
  expect([log.append([{ n: 1 }]), readFileSync(path, 'utf8')]).toEqual([false, '{"version":2}']);
  expect(() => logWith('{"version":1}\n{"n":"one"}').log.read()).toThrow(/^Can't read .*log: .*expected number/);
});

test('a damaged line costs only itself, and is logged once without its text', () => {
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const { path, log } = logWith('{"version":1}\n{"private\n{"n":2}');
  expect([log.read().lines, log.read().lines]).toEqual([[{ n: 2 }], [{ n: 2 }]]);
  expect(logged.mock.calls).toEqual([[`sayso: could not read all of ${path}: a line is cut short or damaged`]]);
});
