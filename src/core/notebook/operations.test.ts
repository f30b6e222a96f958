import fc from 'fast-check';
import { expect, test } from 'vitest';
import { edits, notebook, operationsFor, withInverse } from '../../../test/support/arbitrary-notebooks.ts';
import { newCell } from './cell.ts';
import { compose } from './compose.ts';
import { NotebookDocument } from './document.ts';
import { applyOperations } from './operations.ts';
import { conflictsWith, inverseOf } from './undo.ts';

const forAnyChange = (check) =>
  fc.assert(fc.property(notebook, edits, (start, wanted) => void check(start, operationsFor(start, wanted))));

test('the inverse gives back the notebook, and its own inverse redoes the change', () => {
  forAnyChange((start, operations) => {
    const done = withInverse(start, operations);
    const undone = withInverse(done.notebook, done.inverse);
    expect(undone.notebook).toEqual(start);
    expect(applyOperations(undone.notebook, undone.inverse).notebook).toEqual(done.notebook);
  });
});

test('changes that are joined into one are undone as one', () => {
  const ofCells = edits.map((all) => all.filter(({ kind }) => kind !== 'metadata'));
  fc.assert(
    fc.property(notebook, fc.array(ofCells, { maxLength: 4 }), (start, batches) => {
      let [now, whole] = [start, { cells: [] }];
      for (const [index, batch] of batches.entries()) {
        const done = applyOperations(now, operationsFor(now, batch, `batch${index}-`));
        [now, whole] = [done.notebook, compose(whole, done.change)];
      }
      expect(applyOperations(now, inverseOf(whole, now)).notebook).toEqual(start);
    }),
  );
});

test('operations do the same together as one at a time', () => {
  forAnyChange((start, operations) => {
    const oneByOne = operations.reduce((current, operation) => applyOperations(current, [operation]).notebook, start);
    expect(applyOperations(start, operations).notebook).toEqual(oneByOne);
  });
});

test('a cell that no operation updates stays the same object', () => {
  forAnyChange((start, operations) => {
    const updated = operations.filter(({ kind }) => kind === 'update').map(({ cellId }) => cellId);
    for (const cell of applyOperations(start, operations).notebook.cells) {
      const before = start.cells.find(({ id }) => id === cell.id);
      if (before && !updated.includes(cell.id)) expect(cell).toBe(before);
    }
  });
});

test('when the last operation fails, the document is as it was and no one is told', () => {
  forAnyChange((start, operations) => {
    const copy = structuredClone(start);
    const document = new NotebookDocument(start);
    document.changed.on(() => expect.unreachable());
    const failing = [...operations, { kind: 'delete', cellId: 'missing' }];
    expect(() => document.apply(failing, { kind: 'person' })).toThrow('no cell with the id missing');
    expect([document.notebook, document.revision]).toEqual([copy, 0]);
  });
});

test('the document finds every cell where it is after each change', () => {
  forAnyChange((start, operations) => {
    const document = new NotebookDocument(start);
    for (const operation of operations) {
      document.apply([operation], { kind: 'person' });
      expect(document.cells.map(({ id }) => document.indexOf(id))).toEqual(document.cells.map((_, index) => index));
    }
  });
});

test('an edit is not undone over a later one, and an id is never there twice', () => {
  const start = { cells: [newCell('code', 'one', 'a')], metadata: {} };
  const setSource = (from, source) => applyOperations(from, [{ kind: 'update', cellId: 'a', fields: { source } }]);
  const first = setSource(start, 'two');
  expect([...conflictsWith(first.change, setSource(first.notebook, 'three').notebook).values()]).toEqual([
    'has changed',
  ]);
  expect(() => applyOperations(start, [{ kind: 'insert', cell: start.cells[0], after: null }])).toThrow('already has');
});
