import fc from 'fast-check';
import { expect, test } from 'vitest';
import { newCell } from '../cell.ts';
import { assignIds, knownCell } from './ids.ts';

const KNOWN = Object.entries({ a: 'import os', b: 'x = load()', c: '', d: 'plot(x)', e: '' }).map(([id, source]) =>
  knownCell(newCell('code', source, id)),
);

test.each([
  ['nothing changes', ['import os', 'x = load()', '', 'plot(x)', ''], 'abcde'],
  ['a cell is rewritten', ['import os', 'something else', '', 'plot(x)', ''], 'abcde'],
  ['cells are moved', ['plot(x)', 'import os', 'x = load()', '', ''], 'dabce'],
  ['a cell is added above an edited one', ['import os', '# Notes', 'x = load(2)', '', 'plot(x)', ''], 'a?bcde'],
  ['a cell is deleted above an edited one', ['x = load(2)', '', 'plot(x)', ''], 'bcde'],
  ['the first of two equal cells is deleted', ['import os', 'x = load()', 'plot(x)', ''], 'abde'],
])('cells with no ids are known again when %s', (_name, sources, expected) => {
  const ids = assignIds(
    sources.map((source) => ({ ownId: undefined, source })),
    KNOWN,
  );
  expect(ids.map((id) => (id.length === 1 ? id : '?')).join('')).toBe(expected);
});

test("the file's own id wins, unless work hangs on the old one", () => {
  const found = [{ ownId: 'new', source: 'import os' }];
  expect(assignIds(found, KNOWN)).toEqual(['new']);
  expect(assignIds(found, [{ ...KNOWN[0], pinned: true }])).toEqual(['a']);
});

test('no id is ever given twice', () => {
  const id = fc.constantFrom(...'abcdef');
  const source = fc.constantFrom('', 'x', 'xx', 'y');
  const found = fc.array(fc.record({ ownId: fc.option(id, { nil: undefined, freq: 2 }), source }));
  const known = fc.uniqueArray(fc.record({ id, sketch: source, pinned: fc.boolean() }), {
    selector: (cell) => cell.id,
  });
  fc.assert(
    fc.property(found, known, (cells, before) => new Set(assignIds(cells, before)).size === cells.length),
    { numRuns: 1000 },
  );
});
