import fc from 'fast-check';
import { expect, test } from 'vitest';
import { edited, edits, notebook } from '../../../test/support/arbitrary-notebooks.ts';
import { newCell } from './cell.ts';
import { mergeFields, mergeNotebooks } from './merge.ts';
import { applyOperations } from './operations.ts';

function merged(base, ours, theirs) {
  return applyOperations(ours, mergeNotebooks({ base, ours, theirs }, () => false).operations).notebook;
}

/** "a b2" is the cells a and b, with the sources "a" and "b2". */
const cells = (words) => ({ cells: words.split(' ').map((word) => newCell('code', word, word[0])), metadata: {} });

test('with no changes of ours, the result is theirs', () => {
  fc.assert(
    fc.property(notebook, edits, (base, wanted) => {
      const theirs = edited(base, wanted);
      expect(merged(base, base, theirs)).toEqual(theirs);
    }),
  );
});

test('nothing happens where they changed nothing, or just what we did', () => {
  fc.assert(
    fc.property(notebook, edits, (base, wanted) => {
      const ours = edited(base, wanted);
      for (const theirs of [base, ours]) {
        expect(mergeNotebooks({ base, ours, theirs: structuredClone(theirs) }, () => false).operations).toEqual([]);
      }
    }),
  );
});

test("both sides' new text survives, and ours stays in its own cell", () => {
  fc.assert(
    fc.property(notebook, edits, edits, (base, mine, yours) => {
      const [ours, theirs] = [edited(base, mine, 'our'), edited(base, yours, 'their')];
      const result = merged(base, ours, theirs).cells;
      const isNew = ({ id, source }) => !base.cells.some((cell) => cell.id === id && cell.source === source);
      for (const { id, source } of ours.cells.filter(isNew))
        expect(result.find((cell) => cell.id === id).source).toBe(source);
      for (const { source } of theirs.cells.filter(isNew)) expect(result.map((cell) => cell.source)).toContain(source);
    }),
    { numRuns: 300 },
  );
});

test.each([
  ['edits to different cells both land', 'a1 b c', 'a b c2', 'a1 b c2'],
  ['two edits to one cell are both kept', 'a b1 c', 'a b2 c', 'a b1 b2 c'],
  ['a cell that we edited outlives their delete', 'a b1 c', 'a c', 'a b1 c'],
  ['a cell that they edited outlives our delete', 'a c', 'a b2 c', 'a b2 c'],
  ['an unedited cell goes when either side deletes it', 'b c', 'a b', 'b'],
  ['our new cell follows its neighbour through their move', 'a x b c', 'c b a', 'c b a x'],
  ['their new cell follows its neighbour through our move', 'c a b', 'a y b c', 'c a y b'],
])('%s', (_name, ours, theirs, expected) => {
  const result = merged(cells('a b c'), cells(ours), cells(theirs));
  expect(result.cells.map(({ source }) => source).join(' ')).toBe(expected);
});

test('one moved cell is one operation', () => {
  const base = cells('a b c d');
  const { operations } = mergeNotebooks({ base, ours: base, theirs: cells('b c d a') }, () => false);
  expect(operations).toEqual([{ kind: 'move', cellId: 'a', after: 'd' }]);
});

test('metadata merges field by field, and keeps a group that we emptied', () => {
  const base = { jupyter: { a: 1, b: 1 }, gone: 1, colab: { a: 1 } };
  const ours = { jupyter: { a: 2, b: 1 }, gone: 1, colab: {} };
  const theirs = { jupyter: { a: 3, b: 3 }, added: 1, colab: {} };
  expect(mergeFields(base, ours, theirs)).toEqual({ jupyter: { a: 2, b: 3 }, added: 1, colab: {} });
});
