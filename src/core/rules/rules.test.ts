import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import cases from '../../../test/cases/rules.json' with { type: 'json' };
import { loadShellParser } from '../../agents/machine/shell-parser.ts';
import { commandRequest } from './command.ts';
import { fileRequest, otherRequest, pageRequest, readRequest } from './requests.ts';
import { simpleCommands } from './shell.ts';

const parser = await loadShellParser();
const command = (line) => commandRequest(parser, line);
const at = (path) => ({ shown: path, real: resolve('/work', path) });
const requestOf = {
  'command-prefix': command,
  'command-exact': command,
  site: pageRequest,
  file: (path) => fileRequest(at(path), null, ''),
};

describe.each(cases.rules)('Always on $rule', ({ rule, kind, covers, asks }) => {
  const { offer } = requestOf[kind](rule);
  test(`stores a ${kind} rule`, () => expect(offer.kind).toBe(kind));
  test.each(covers)('covers %j', (text) => expect(requestOf[kind](text).coveredBy([offer])).toBe(offer));
  test.each(asks)('still asks for %j', (text) => expect(requestOf[kind](text).coveredBy([offer])).toBeUndefined());
});

describe('commands', () => {
  const npmTest = command('npm test').offer;

  test.each([
    ...cases.neverOfferedAsPrefix,
    ...['/usr/bin/python3.12', 'Rscript', 'timeout 5', 'nohup', 'find .', 'awk', 'sed -i', 'curl', 'cat', 'make'],
    ...['git -c', 'npm exec', 'npm run --silent', 'pip install', 'some-new-tool'],
  ])('%s is never offered as a prefix', (start) => {
    for (const line of [start, `${start} x`, `${start} x y`])
      expect(command(line).offer).toEqual({ kind: 'command-exact', command: line });
  });

  test.each([
    'npm test\n\\\ntouch x',
    'npm test\n\\touch x',
    'npm test\\\ning',
    'npm test\rx',
    'npm test # \\\ntouch x',
    'npm test &',
    'npm test >&x',
    'npm test >> x',
    'npm test > /dev/null/../x',
    'npm test < x',
    'npm test <<END\n$(touch x)\nEND',
    'npm test $HOME',
    "npm test $'\\n'",
    'npm te?t',
    'npm {test,install}',
    '"npm test"',
    '(npm test)',
    'npm() { touch x; }; npm test',
    'PATH=.; npm test',
    '',
  ])('a prefix does not cover %j', (line) => expect(command(line).coveredBy([npmTest])).toBeUndefined());

  test.each(['npm test >/dev/null 2>&1', ' npm "te"st src/*.js\n', 'npm test -- --name="a b"'])(
    'a prefix covers %j',
    (line) => expect(command(line).coveredBy([npmTest])).toBe(npmTest),
  );

  test('each part of a line may be covered by a prefix of its own', () => {
    const line = command('git status --short && npm test');
    expect(line.coveredBy([npmTest])).toBeUndefined();
    expect(line.coveredBy([npmTest, command('git status').offer])).toBeDefined();
  });

  test('an exact rule covers the same words however they are quoted, but no pattern and no part of a line', () => {
    const rules = [command("rm '*.tmp'").offer, command('cd ..').offer, npmTest];
    expect(command('rm  "*.tmp"').coveredBy(rules)).toBe(rules[0]);
    expect(command('rm *.tmp').coveredBy(rules)).toBeUndefined();
    expect(command('cd .. && npm test').coveredBy(rules)).toBeUndefined();
  });

  const pieces = ['say', 'a', '1', ' ', ' ', ' ', '\t', '\n', '\\', "'", '"', ';', '#', '=', '-', '$', '!', '; say '];
  const lines = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => `say ${parts.join('')}`);

  test('the rule on offer always covers the line that it was offered for', () => {
    const coversItself = (line) => command(line).coveredBy([command(line).offer]) !== undefined;
    fc.assert(fc.property(lines, (line) => coversItself(line) && coversItself(line.replace('say', 'ls'))));
  });

  test('a line that is read as plain words has the words that bash sees', () => {
    const plain = [...new Set(fc.sample(lines, { seed: 1, numRuns: 3000 }))]
      .map((line) => ({ line, parts: simpleCommands(line, parser) }))
      .filter(({ parts }) => parts?.every(([name]) => name.text === 'say'));
    const script = `say() { printf '<%s>' say "$@"; }; for line; do eval "$line"; printf '\\0'; done`;
    const seen = execFileSync('bash', ['-c', script, 'bash', ...plain.map(({ line }) => line)], { encoding: 'utf8' });
    const read = plain.map(({ parts }) =>
      parts
        .flat()
        .map((word) => `<${word.text}>`)
        .join(''),
    );
    expect(plain.length).toBeGreaterThan(200);
    expect(seen.split('\0').slice(0, -1)).toEqual(read);
  });
});

test('an address that is no web page offers no rule', () => {
  for (const url of ['file:///notes.txt', 'data:text/plain,x', 'not an address'])
    expect(pageRequest(url).offer).toBeNull();
});

test('leave to read a file is no leave to change it, nor to read its neighbours', () => {
  const rules = [readRequest(at('/data/a.csv')).offer];
  expect(readRequest(at('/data/a.csv')).coveredBy(rules)).toBe(rules[0]);
  expect(readRequest(at('/data/b.csv')).coveredBy(rules)).toBeUndefined();
  expect(fileRequest(at('/data/a.csv'), '', 'x').coveredBy(rules)).toBeUndefined();
});

test('an unknown tool can be allowed once only', () => {
  expect(otherRequest('deploy', '{}').offer).toBeNull();
});
