import { expect, test } from 'vitest';
import { SaysoError } from '../../../core/errors.ts';
import { cellsInOrder, NO_CONTENTS } from './contents.ts';
import { Replica } from './replica.ts';

/** A replica whose calls the test answers, in the order and at the time that it likes. */
function replicaOf(sources) {
  let contents = NO_CONTENTS;
  const calls = [];
  const page = { unsent: false, reloads: 0, errors: [] };
  const send = (params) => new Promise((resolve, reject) => calls.push({ params, resolve, reject }));
  const replica = new Replica({
    read: () => contents,
    write: (next) => (contents = next),
    sendTyping: send,
    sendChanges: send,
    reload: () => page.reloads++,
    setUnsent: (unsent) => (page.unsent = unsent),
    report: (error) => page.errors.push(error.message),
  });
  const patch = (cells, rest = {}) =>
    replica.receive({
      path: 'n.ipynb',
      order: Object.keys(cells),
      cells: Object.entries(cells).map(([id, source]) => ({ id, type: 'code', source, metadata: {} })),
      ...rest,
    });
  const answerAll = async (error) => {
    for (const { resolve, reject } of calls.splice(0)) error ? reject(error) : resolve();
    await new Promise(setImmediate);
  };
  const disconnect = () => {
    replica.disconnect();
    return answerAll(new SaysoError('ABORTED', 'Not connected.'));
  };
  patch(sources, { whole: true });
  const shown = () => cellsInOrder(contents).map(({ source }) => source);
  return { replica, page, patch, answerAll, disconnect, shown, sent: () => calls.map(({ params }) => params) };
}

test('each keystroke is sent at once, with the text before it as its base', () => {
  const { replica, sent } = replicaOf({ a: 'x' });
  replica.type('a', 'xy');
  replica.type('a', 'xyz');
  expect(sent()).toMatchObject([
    { base: 'x', source: 'xy' },
    { base: 'xy', source: 'xyz' },
  ]);
});

test('a patch never overwrites typing that is on its way, nor deletes its cell', () => {
  const { replica, patch, shown } = replicaOf({ a: '1', b: 'x', c: '3' });
  replica.type('b', 'mine');
  patch({ a: '1', b: 'theirs', c: '3' });
  expect(shown()).toEqual(['1', 'mine', '3']);
  patch({ a: '1', c: '3' });
  expect(shown()).toEqual(['1', 'mine', '3']);
});

test('once the server has taken the typing, a later edit by another shows', async () => {
  const { replica, patch, answerAll, shown } = replicaOf({ a: 'x' });
  replica.type('a', 'mine');
  await answerAll();
  patch({ a: 'theirs' });
  expect(shown()).toEqual(['theirs']);
});

test.each([
  ['none of it', 'x'],
  ['part of it', 'x1'],
  ['all that was sent', 'x12'],
])('typing cut off by a lost connection goes on without a conflict where the server got %s', async (_, theirs) => {
  const { replica, page, patch, disconnect, answerAll, sent } = replicaOf({ a: 'x' });
  replica.type('a', 'x1');
  replica.type('a', 'x12');
  await disconnect();
  replica.type('a', 'x123');
  expect(page.unsent).toBe(true);
  patch({ a: theirs }, { whole: true });
  expect(sent()).toMatchObject([{ base: theirs, source: 'x123' }]);
  await answerAll();
  expect(page.unsent).toBe(false);
});

test('unsent typing keeps its own base against another’s edit, so that the server keeps both texts', async () => {
  const { replica, patch, disconnect, sent } = replicaOf({ a: 'x' });
  await disconnect();
  replica.type('a', 'mine');
  patch({ a: 'theirs' }, { whole: true });
  expect(sent()).toMatchObject([{ base: 'x', source: 'mine' }]);
});

test('typing that a killed server had taken and not saved is sent again', async () => {
  const { replica, patch, answerAll, disconnect, sent } = replicaOf({ a: 'x' });
  replica.type('a', 'mine');
  await answerAll();
  await disconnect();
  patch({ a: 'x' }, { whole: true });
  expect(sent()).toMatchObject([{ base: 'x', source: 'mine' }]);
});

test('typing that was saved is not sent again over a file that has gone back since', async () => {
  const { replica, patch, answerAll, disconnect, sent, shown } = replicaOf({ a: 'x' });
  replica.type('a', 'mine');
  await answerAll();
  patch({ a: 'mine' }, { info: { dirty: false } });
  await disconnect();
  patch({ a: 'x' }, { whole: true });
  expect([sent(), shown()]).toEqual([[], ['x']]);
});

test('a cell added without a connection is inserted in its place, with its text', async () => {
  const { replica, patch, disconnect, sent, shown } = replicaOf({ a: '1', c: '3' });
  await disconnect();
  expect(replica.change([{ kind: 'delete', cellId: 'a' }])).toBe(false);
  replica.change([{ kind: 'insert', cellId: 'b', after: 'a', type: 'code', source: '' }]);
  replica.type('b', '2');
  patch({ a: '1', c: '3' }, { whole: true });
  expect(shown()).toEqual(['1', '2', '3']);
  expect(sent()).toMatchObject([[{ kind: 'insert', cellId: 'b', after: 'a', source: '2' }]]);
});

test('a change stays in view through older patches, and a refused one is reported and reloaded', async () => {
  const { replica, page, patch, answerAll, shown } = replicaOf({ a: '1', b: '2' });
  replica.change([{ kind: 'move', cellId: 'b', after: null }]);
  patch({ a: '1', b: '2' });
  expect(shown()).toEqual(['2', '1']);
  await answerAll(new SaysoError('CELL_NOT_FOUND', 'No such cell.'));
  expect(page).toMatchObject({ reloads: 1, errors: ['No such cell.'] });
});
