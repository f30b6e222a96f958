import { expect, test } from 'vitest';
import { Signal } from './signal.ts';

test('a listener that throws keeps no other from hearing, and its error is not lost', () => {
  const [signal, heard] = [new Signal(), []];
  signal.on(() => JSON.parse('{'));
  signal.on((value) => heard.push(value));
  expect(() => signal.emit('news')).toThrow(SyntaxError);
  expect(heard).toEqual(['news']);
});
