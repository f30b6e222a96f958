import { expect, test } from 'vitest';
import { tempFolder } from '../../../test/support/folder.ts';
import { newCell } from '../../core/notebook/cell.ts';
import { withUnsaved } from '../../core/notebook/unsaved.ts';
import { Journal, readUnsaved } from './journal.ts';

const stateOf = (source, executionCount = null) => ({
  cells: [{ ...newCell('code', source, 'a'), executionCount }],
  metadata: {},
});

test('a kill at any point of a save loses and doubles nothing, also of a cell that is running again', () => {
  const home = tempFolder();
  const [first, saving, latest] = [stateOf('1'), stateOf('12'), stateOf('123', 1)];
  let busy = false;
  const journal = new Journal(home, 'n', first, () => busy);
  const afterKill = (file, stamp) => withUnsaved(file, readUnsaved(home, 'n', stamp).edits).notebook;
  journal.keep(saving);
  journal.keep(latest);
  busy = true;
  journal.announceSave({ stamp: 'new' }, saving, latest);
  expect([afterKill(first, 'old'), afterKill(saving, 'new')]).toEqual([latest, latest]);
  journal.restart(saving, latest);
  expect(afterKill(saving, 'touched since')).toEqual(latest);
});

test('a journal stays small however long a file goes unsaved', () => {
  const home = tempFolder();
  const long = 'x'.repeat(100_000);
  const journal = new Journal(home, 'n', stateOf(''), () => false);
  for (let key = 0; key < 50; key++) journal.keep(stateOf(long + key));
  const { edits } = readUnsaved(home, 'n', 'old');
  expect(edits.length).toBeLessThan(10);
  expect(withUnsaved(stateOf(''), edits).notebook).toEqual(stateOf(`${long}49`));
});
