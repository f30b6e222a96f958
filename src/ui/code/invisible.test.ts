import { expect, test } from 'vitest';
import { spellInvisible } from './invisible.ts';

test.each(['202E', '2066', '200B', '200D', 'FEFF', '00A0', '00AD', '000D', '001B', '2028', '3164', 'FE0F', 'E0041'])(
  'U+%s is spelled out',
  (code) => {
    expect(spellInvisible(`a${String.fromCodePoint(Number.parseInt(code, 16))}b`)).toBe(`a‹U+${code}›b`);
  },
);

test('text that can be seen is left alone, in any script', () => {
  const text = 'größe = "温度 שלום 😀 ⚠️"\n\treturn π';
  expect(spellInvisible(text)).toBe(text);
});
