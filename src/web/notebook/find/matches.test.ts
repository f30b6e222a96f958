import { expect, test } from 'vitest';
import { replaced, toPattern } from './matches.ts';

const query = (text, options = {}) => ({ text, matchCase: false, wholeWord: false, regex: false, ...options });

test('plain text stays text, in the query and in the replacement', () => {
  expect(replaced('f(a.b) f(aXb)', query('(a.b)'), '$&$1')).toBe('f$&$1 f(aXb)');
});

test('a whole word ends where letters of any script do', () => {
  expect(replaced('df df_2 dfé df', query('df', { wholeWord: true }), 'x')).toBe('x df_2 dfé x');
});

test('one match can be replaced alone, with its groups', () => {
  expect(replaced('a1 a2 a3', query('a(\\d)', { regex: true }), '$1b', 3)).toBe('a1 2b a3');
});

test('an empty match, which is not shown, is not replaced either', () => {
  expect(replaced('a = 12 + b3', query('\\d*', { regex: true }), '<$&>')).toBe('a = <12> + b<3>');
});

test('a source with no match keeps its line ends', () => {
  expect(replaced('a\r\nb', query('c'), 'd')).toBe('a\r\nb');
});

test('a half-typed expression is no pattern', () => {
  expect(toPattern(query('(a', { regex: true }))).toBeNull();
});
