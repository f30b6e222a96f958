import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { summarise } from '../../core/report/summary.ts';
import { plainText } from '../../core/report/wording.ts';
import { diffOutputs } from './as-text.ts';
import { asMarkdown } from './markdown.ts';
import { headlineOfStep, headlineOfTurn, wordInBrief } from './wording.ts';

const summary = (changed, outputs, rest) => ({
  rows: [],
  more: 0,
  changed,
  outputs: { changed: Object.values(changed).reduce((a, b) => a + b, 0), ...outputs },
  files: {},
  ...rest,
});
const edited = Array(11).fill({ change: 'edited' });

test('a headline counts outputs, and passes no cell that has yet to run for the same', () => {
  expect(headlineOfStep(summary({ text: 2, table: 1 }, { same: 11 }))).toBe('3 outputs changed, 11 the same');
  expect(headlineOfTurn(summary({ figure: 1 }, { same: 9 }), edited)).toBe(
    '11 cells edited. Every output is the same but 1 figure.',
  );
  expect(headlineOfTurn(summary({}, { same: 2 }, { outdated: 9 }), [...edited, { change: 'added' }])).toBe(
    '11 cells edited, 1 added. 2 outputs are the same. 9 cells have yet to run.',
  );
  expect(headlineOfStep(summary({}, { same: 1 }, { outdated: 20 }))).toBe(
    '1 output is the same; 20 cells have yet to run',
  );
});

test('many files are counted, with those that a report does not list', () => {
  const files = Array.from({ length: 200 }, (_, index) => ({ path: `${index}.csv`, change: 'created' }));
  const told = (moreFiles) => {
    const cell = { cellId: 'a', name: 'a', warnings: [], values: [], files, moreFiles };
    return [headlineOfStep(summarise([{ ran: [], report: [cell] }])), ...wordInBrief(cell).map(plainText)];
  };
  expect(told()).toEqual(['200 files created', '200 files created']);
  expect(told(50)).toEqual(['250 files written or deleted', '250 files written or deleted']);
});

test('lines that only moved with the width of their column are not shown as changed', () => {
  const diff = (...texts) => diffOutputs(...texts.map((text) => [{ output_type: 'stream', name: 'stdout', text }]));
  expect(diff('age      0\nbeds 16872', 'age  0\nbeds 0')).toEqual(['  age  0', '- beds 16872', '+ beds 0']);
  expect(diff('a  b', 'a b')).toEqual(['- a  b', '+ a b']);
});

test('names and values from the notebook stay text in the markdown', () => {
  const went = ['![x](http://a.example/x)', '<b>*b*</b>\n# c', 'www.a.example'];
  const difference = { kind: 'categories', column: 'a`b', before: 3, after: 0, went, came: [] };
  const warnings = [{ kind: 'category-lost', cellId: 'a', name: 'df', difference }];
  const row = {
    cellId: 'a',
    name: '`` [n](u)',
    warnings,
    values: [],
    files: [],
    output: { change: 'changed', of: 'table' },
  };
  const html = new MarkdownIt({ html: true, linkify: true }).render(
    asMarkdown('1 cell edited.', summary({}, {}, { rows: [row] })),
  );
  expect(new Set(html.match(/(?<=<)\w+/g))).toEqual(new Set(['p', 'ul', 'li', 'strong', 'code']));
  expect(html).toContain(
    '<code>a`b</code> no longer has ![x](http://a.example/x), &lt;b&gt;*b*&lt;/b&gt; # c and www.a.example',
  );
  expect(html).toContain('<code>`` [n](u)</code>: table changed');
});
