import { expect, test, vi } from 'vitest';
import { tempFolder } from '../../../test/support/folder.ts';
import { ALL_FIELDS } from '../../core/record/fields.ts';
import { copyRecord, forgetRecord, NotebookRecord } from '../../core/record/notebook-record.ts';
import { Folder } from './paths.ts';
import { FolderRecords } from './record-store.ts';

const SAMPLE = {
  consent: { unallowed: { hash: { replaced: 'x = 1', except: [] } }, costly: { constructor: 'hash' } },
  protection: { level: 'read', cells: [], landmarks: [], hiddenLines: [1] },
  ids: { cells: [{ id: 'a', sketch: 'x = 1' }] },
  kernel: { pick: { id: 'embedded', label: 'Embedded', kernelspecName: '' } },
  runs: { folder: '/work', cells: { a: { ms: 12 } } },
  values: {
    cells: {
      a: { sourceHash: 'hash', tables: [['df', { kind: 'table', type: 'DataFrame', shape: [0, 0], columns: [] }]] },
    },
  },
  opened: {},
};

test('every field of a record is stored, patched, copied and forgotten', () => {
  vi.stubEnv('SAYSO_HOME', tempFolder());
  const store = new FolderRecords(new Folder(tempFolder()));
  const storedAt = (path) =>
    Object.fromEntries(ALL_FIELDS.map((field) => [field, new NotebookRecord(store, path).get(field)]));
  const record = new NotebookRecord(store, 'n.ipynb');
  for (const field of ALL_FIELDS) record.update(field, SAMPLE[field]);
  record.flush();
  copyRecord(store, 'n.ipynb', 'copy.ipynb');

  record.update('consent', { unallowed: { hash: null }, costly: { b: 'other' } });
  record.flush();
  expect(storedAt('n.ipynb').consent).toEqual({ unallowed: {}, costly: { constructor: 'hash', b: 'other' } });
  forgetRecord(store, 'n.ipynb');
  expect([storedAt('n.ipynb'), storedAt('copy.ipynb')]).toEqual([{}, SAMPLE]);
});
