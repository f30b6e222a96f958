import { expect, test } from 'vitest';
import { isLocal } from './local-rule.ts';

test('ordinary rules are kept, and none that could leave its scope', () => {
  const ordinary = [
    'a::before { content: "} \\" @page" }',
    '@media (width > 1px) { .a\\:b[c="d"] { background: url("a)b"), url(data:a/b;c,d=) } }',
  ];
  const leaving = [
    '} main { color: red }',
    'a { b: ( } ) }',
    'a { b: "\n" }',
    'a { b: url(x{) } }',
    'a { b: u\\72l(x{) } }',
    'a { /* { */ } }',
    'a { b: c',
    '@media all { @font-face { font-family: a } }',
  ];
  expect([...ordinary, ...leaving].filter(isLocal)).toEqual(ordinary);
});
