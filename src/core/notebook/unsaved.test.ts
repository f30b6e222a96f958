import fc from 'fast-check';
import { expect, test } from 'vitest';
import { edited, edits, notebook } from '../../../test/support/arbitrary-notebooks.ts';
import { newCell } from './cell.ts';
import { unsavedBetween, unsavedChange, withUnsaved } from './unsaved.ts';

const idle = () => false;
const stored = (from, to, isBusy = idle) =>
  unsavedChange.parse(JSON.parse(JSON.stringify(unsavedBetween(from, to, isBusy).edit)));
const notebookOf = (...cells) => ({ cells, metadata: {} });
const printing = (cell, text) => ({ ...cell, outputs: [{ output_type: 'stream', name: 'stdout', text }] });
const [a, b] = [newCell('code', 'one', 'a'), newCell('code', 'two', 'b')];

test('any changes, stored one by one, turn the file into the notebook that was lost', () => {
  fc.assert(
    fc.property(notebook, fc.array(edits, { maxLength: 4 }), (saved, steps) => {
      let last = saved;
      const journal = steps.map((step, index) => {
        const before = last;
        last = edited(before, step, `step${index}-`);
        return stored(before, last);
      });
      expect(withUnsaved(saved, journal)).toEqual({ notebook: last, keptBoth: 0 });
    }),
    { numRuns: 300 },
  );
});

test("where the file has changed since, neither side's new text is lost", () => {
  fc.assert(
    fc.property(notebook, edits, edits, (saved, ourEdits, theirEdits) => {
      const [ours, theirs] = [edited(saved, ourEdits, 'ours'), edited(saved, theirEdits, 'theirs')];
      const isNew = ({ id, source }) => saved.cells.find((cell) => cell.id === id)?.source !== source;
      const wanted = [...ours.cells, ...theirs.cells].filter(isNew).map(({ source }) => source);
      const { cells } = withUnsaved(theirs, [stored(saved, ours)]).notebook;
      expect(cells.map(({ source }) => source)).toEqual(expect.arrayContaining(wanted));
    }),
    { numRuns: 300 },
  );
});

test("a busy cell's output is stored once the cell has finished", () => {
  const [before, after] = [notebookOf(a), notebookOf(printing(a, 'so far'))];
  const { edit, reached } = unsavedBetween(before, after, () => true);
  expect(edit.cells).toEqual([]);
  expect(withUnsaved(before, [stored(reached, after)]).notebook).toEqual(after);
});

test('huge outputs stay out, and a cell that was deleted and put back finds them in the file', () => {
  const saved = notebookOf(printing(a, 'x'.repeat(5e6)), b);
  const journal = [stored(saved, notebookOf(b)), stored(notebookOf(b), saved)];
  expect(JSON.stringify(journal).length).toBeLessThan(1000);
  expect(withUnsaved(saved, journal).notebook).toEqual(saved);
});

test('the last attachment of a cell can be removed', () => {
  const saved = notebookOf({ ...a, attachments: { 'a.png': { 'image/png': 'AAAA' } } });
  expect(withUnsaved(saved, [stored(saved, notebookOf(a))]).notebook).toEqual(notebookOf(a));
});
