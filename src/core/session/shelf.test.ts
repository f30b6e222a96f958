import { expect, test } from 'vitest';
import { OutputShelf } from './shelf.ts';

const printed = (letter, length = 100) => [{ output_type: 'stream', name: 'stdout', text: letter.repeat(length) }];

test('a full shelf lets go of what was kept longest ago, and takes nothing that is larger than itself', () => {
  const shelf = new OutputShelf(undefined, 400);
  const [a, b, again, c] = [...'abac'].map((letter) => shelf.keep(printed(letter)));
  expect(again).toBe(a);
  expect(shelf.keep(printed('d', 400))).toBeUndefined();
  expect([a, b, c].map((key) => shelf.read(key))).toEqual([printed('a'), undefined, printed('c')]);
  shelf.hold(a);
  for (const letter of 'efg') shelf.keep(printed(letter));
  expect([a, c].map((key) => shelf.read(key))).toEqual([printed('a'), undefined]);
});
