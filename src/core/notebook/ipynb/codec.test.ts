import { diffLines } from 'diff';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { edited, edits, notebook, operationsFor, withInverse } from '../../../../test/support/arbitrary-notebooks.ts';
import { isJsonObject } from '../../json.ts';
import { newCell } from '../cell.ts';
import { applyOperations } from '../operations.ts';
import { decodeNotebook, encodeNewNotebook } from './codec.ts';

const escapeNonAscii = (text) =>
  text.replace(/[^\0-\x7f]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);
const STYLES = {
  Jupyter: (json) => `${JSON.stringify(json, null, 1)}\n`,
  Colab: (json) => JSON.stringify(json, null, 2),
  tabs: (json) => JSON.stringify(json, null, '\t'),
  Windows: (json) => `\ufeff${JSON.stringify(json, null, 4).replaceAll('\n', '\r\n')}\r\n`,
  minified: (json) => JSON.stringify(json),
  'json.dump': (json) => escapeNonAscii(JSON.stringify(json, null, 1).replace(/,\n */g, ', ').replace(/\n */g, '')),
  'trailing spaces': (json) => JSON.stringify(json, null, 1).replaceAll(',\n', ', \n'),
};
const ODD_STYLES = {
  'keys in reverse': (json) =>
    JSON.stringify(
      json,
      (_, value) => (isJsonObject(value) ? Object.fromEntries(Object.entries(value).reverse()) : value),
      1,
    ),
  'unknown fields with odd numbers': (json) =>
    JSON.stringify(json, null, 1).replace(
      /"(cell_type|nbformat)":/g,
      '"extra": [1.0, 1e-07, 12345678901234567890], $&',
    ),
  'escaped slashes': (json) => escapeNonAscii(JSON.stringify(json, null, 1)).replaceAll('/', '\\/'),
  airy: (json) => `\n  ${JSON.stringify(json, null, 1).replaceAll('\n', '\n\n ').replaceAll('": {\n', '"  :\n{\n')} \n`,
};

const textOf = (file, state) => file.encode(state).join('');
const parse = (text) => JSON.parse(text.replace('\ufeff', ''));

function change(text, makeOperations) {
  const file = decodeNotebook(text);
  return textOf(file, applyOperations(file.notebook, makeOperations(file.notebook.cells)).notebook);
}
const update = (text, index, fields) => change(text, (cells) => [{ kind: 'update', cellId: cells[index].id, fields }]);
const append = (text, cell) => change(text, (cells) => [{ kind: 'insert', cell, after: cells.at(-1)?.id ?? null }]);

function changedLines(before, after) {
  const mark = ({ added, value }) =>
    value
      .trimEnd()
      .split('\n')
      .map((line) => (added ? '+' : '-') + line.trim());
  return diffLines(before, after)
    .filter(({ added, removed }) => added || removed)
    .flatMap(mark);
}

const code = (source, rest = {}) => ({
  cell_type: 'code',
  execution_count: null,
  metadata: {},
  outputs: [],
  source,
  ...rest,
});
const root = (cells, nbformat_minor = 4) => ({ cells, metadata: {}, nbformat: 4, nbformat_minor });

describe('for any notebook in any style', () => {
  const anyText = fc
    .tuple(notebook, fc.constantFrom(...Object.values({ ...STYLES, ...ODD_STYLES })), fc.boolean())
    .map(([state, style, joined]) => {
      const json = JSON.parse(textOf(decodeNotebook(JSON.stringify(root([], 5))), state));
      if (joined) for (const cell of json.cells) cell.source = cell.source.join('');
      return style(json);
    });
  const forAnyChange = (check) => fc.assert(fc.property(anyText, edits, check), { numRuns: 300 });

  test('what is written reads back as the same notebook', () => {
    forAnyChange((text, wanted) => {
      const file = decodeNotebook(text);
      const state = edited(file.notebook, wanted);
      expect(decodeNotebook(textOf(file, state)).notebook).toEqual(state);
    });
  });

  test('without cell ids too, a change that is undone gives the same bytes, and none is added', () => {
    forAnyChange((withIds, wanted) => {
      const text = withIds.replace(/"id"\s*:\s*"c\d",\s*/g, '').replace(/("nbformat_minor"\s*:\s*)5/, '$14');
      const file = decodeNotebook(text);
      const { notebook: changed, inverse } = withInverse(file.notebook, operationsFor(file.notebook, wanted));
      expect(textOf(file, changed)).not.toContain('"id"');
      expect(textOf(file, applyOperations(changed, inverse).notebook)).toBe(text);
    });
  });

  test('a change that is undone, or an equal copy, gives the same bytes', () => {
    forAnyChange((text, wanted) => {
      const file = decodeNotebook(text);
      const { notebook: changed, inverse } = withInverse(file.notebook, operationsFor(file.notebook, wanted));
      file.encode(changed);
      expect(textOf(file, applyOperations(changed, inverse).notebook)).toBe(text);
      expect(textOf(file, structuredClone(file.notebook))).toBe(text);
    });
  });

  test('a typed character changes the file by just itself', () => {
    fc.assert(
      fc.property(anyText, fc.nat(), fc.nat(), (text, index, at) => {
        const { cells } = decodeNotebook(text).notebook;
        const characters = [...(cells[index % cells.length]?.source ?? '')];
        // Before a character of a line, so that the line is there already.
        fc.pre(/[^\r\n]/.test(characters[at % characters.length] ?? '\n'));
        const source = characters.toSpliced(at % characters.length, 0, 'Q').join('');
        expect(update(text, index % cells.length, { source }).replace('Q', '')).toBe(text);
      }),
      { numRuns: 300 },
    );
  });

  test('a file that was cut anywhere gets one line that says so', () => {
    fc.assert(
      fc.property(anyText, fc.nat(), (text, at) => {
        const start = text.indexOf('{') + 1;
        const cut = text.slice(0, start + (at % (text.lastIndexOf('}') - start)));
        expect(() => decodeNotebook(cut)).toThrow(/^it is cut short at line \d+, column \d+\.$/);
      }),
      { numRuns: 300 },
    );
  });
});

test.each(Object.entries(STYLES))('changes to a file in the style "%s" are written in that style', (_name, style) => {
  const text = style(root([code(['é = 1\n', 'é']), code(['2'])]));
  fc.assert(
    fc.property(edits, (wanted) => {
      const file = decodeNotebook(text);
      const written = textOf(file, edited(file.notebook, wanted));
      // JSON.parse moves keys that look like numbers.
      fc.pre(!/"\d+"/.test(written));
      expect(written).toBe(style(parse(written)));
    }),
  );
});

describe('a Colab file', () => {
  const COLAB = String.raw`{
  "nbformat": 4,
  "nbformat_minor": 0,
  "metadata": {"scale": 1.0, "seed": 12345678901234567890, "10": 1e-07, "2": NaN},
  "cells": [
    {
      "cell_type": "code",
      "source": [
        "a = '\u003cb\u003e'\n",
        "b = 2\n",
        "c = 'x\/y'\n",
        ""
      ],
      "metadata": {
        "id": "K-NVg7RjyeTk",
        "height": 34.0
      },
      "execution_count": 1,
      "outputs": [
        {
          "output_type": "stream",
          "name": "stdout",
          "text": [
            "one\n"
          ]
        }
      ],
      "unknown": [1.50, -0]
    }
  ]
}`;
  const [cell] = decodeNotebook(COLAB).notebook.cells;

  test('changes in one line when one line is edited', () => {
    const written = update(COLAB, 0, { source: cell.source.replace('2', '3') });
    expect(changedLines(COLAB, written)).toEqual(['-"b = 2\\n",', '+"b = 3\\n",']);
  });

  test('keeps the escapes and numbers beside a change', () => {
    expect(update(COLAB, 0, { source: cell.source.replace('x/y', 'x/z') })).toBe(COLAB.replace('x\\/y', 'x\\/z'));
    const written = change(COLAB, () => [
      { kind: 'metadata', metadata: { ...decodeNotebook(COLAB).notebook.metadata, sayso: true } },
    ]);
    expect(written).toBe(COLAB.replace('NaN}', 'NaN, "sayso": true}'));
  });

  test('changes only its count when a run gives the same output', () => {
    const written = update(COLAB, 0, { executionCount: 2, outputs: structuredClone(cell.outputs) });
    expect(changedLines(COLAB, written)).toEqual(['-"execution_count": 1,', '+"execution_count": 2,']);
  });

  test("gives Colab's id to its cell, and a new cell Colab's order of keys and no id", () => {
    expect(cell.id).toBe('K-NVg7RjyeTk');
    const written = append(COLAB, {
      ...newCell('code', 'x'),
      outputs: [{ text: 'x', name: 'stdout', output_type: 'stream' }],
    });
    const added = JSON.parse(written.replace('NaN', '0')).cells[1];
    expect(Object.keys(added)).toEqual(['cell_type', 'source', 'metadata', 'execution_count', 'outputs']);
    expect(Object.keys(added.outputs[0])).toEqual(['output_type', 'name', 'text']);
  });
});

test('lines that the file divides in its own way stay so', () => {
  const text = JSON.stringify(root([code(['a\nb\n', 'c', 'd\n', 'e\n', 'f', 'g'])]));
  expect(update(text, 0, { source: 'a\nb\ncd\nedited\nfg' })).toBe(text.replace('"e\\n"', '"edited\\n"'));
});

test('a new cell has an id from nbformat 4.5 on, and a string for its source where the others do', () => {
  const written = append(JSON.stringify(root([code('1', { id: 'a' })], 5)), newCell('markdown', 'x\ny', 'b'));
  expect(parse(written).cells[1]).toEqual({ cell_type: 'markdown', id: 'b', metadata: {}, source: 'x\ny' });
});

test('missing and repeated ids get made-up ones, which are not written', () => {
  const text = JSON.stringify(
    root([code('1', { id: 'a' }), code('2', { id: 'a' }), code('3'), code('4', { id: 7 })], 5),
  );
  const ids = decodeNotebook(text).notebook.cells.map(({ id }) => id);
  expect([ids[0], new Set(ids).size]).toEqual(['a', 4]);
  expect(update(text, 1, { source: '22' })).toBe(text.replace('"2"', '"22"'));
});

test('a change of type leaves only the fields that the new type may have', () => {
  const attachments = { 'a.png': { 'image/png': 'AAAA' } };
  const text = JSON.stringify(root([code('1'), { attachments, cell_type: 'markdown', metadata: {}, source: '2' }]));
  expect(parse(update(text, 0, { type: 'raw' })).cells[0]).toEqual({ cell_type: 'raw', metadata: {}, source: '1' });
  expect(parse(update(text, 1, { type: 'code' })).cells[1]).toEqual(code('2'));
});

test('cells and outputs of unknown types, and cells with fields missing, survive edits', () => {
  const future = { output_type: 'hologram', depth: 3 };
  const text = JSON.stringify(
    root([{ cell_type: 'sql', source: 'a', db: 1 }, code('b', { outputs: [future] }), {}], 9),
  );
  const { cells } = decodeNotebook(text).notebook;
  expect(cells.map(({ type, source }) => [type, source])).toEqual([
    ['raw', 'a'],
    ['code', 'b'],
    ['raw', ''],
  ]);
  expect(update(text, 0, { source: 'aa' })).toBe(text.replace('"a"', '"aa"'));
  const stream = { output_type: 'stream', name: 'stdout', text: 'x' };
  const written = change(text, ([, { id, outputs }]) => [
    { kind: 'update', cellId: id, fields: { outputs: [stream, ...outputs] } },
  ]);
  expect(parse(written).cells[1].outputs).toEqual([stream, future]);
});

test('a code cell whose type is miswritten or missing is still code, and stays as it was written', () => {
  const cells = ['Code', ' code ', '', null, undefined].map((cell_type) =>
    code('a', { cell_type, execution_count: '3' }),
  );
  const text = JSON.stringify(root(cells, 4));
  expect(decodeNotebook(text).notebook.cells).toMatchObject(cells.map(() => ({ type: 'code', executionCount: 3 })));
  expect(update(text, 0, { source: 'aa' })).toBe(text.replace('"a"', '"aa"'));
});

test('NaN and Infinity read as null, and not as a number that they are not', () => {
  const { metadata } = decodeNotebook('{"cells": [], "metadata": {"y": [NaN, -Infinity, "NaN"]}}').notebook;
  expect(metadata).toEqual({ y: [null, null, 'NaN'] });
});

test('a new file is what Jupyter would write', () => {
  const written = encodeNewNotebook({ cells: [newCell('code', '1', 'a')], metadata: {} }).join('');
  const cell = { cell_type: 'code', execution_count: null, id: 'a', metadata: {}, outputs: [], source: ['1'] };
  expect(written).toBe(STYLES.Jupyter(root([cell], 5)));
});

test('an output that is nested too deep to be read again is saved as a note, and one just below that whole', () => {
  const savedAt = (depth) => {
    const data = { 'application/json': JSON.parse('['.repeat(depth) + ']'.repeat(depth)) };
    const outputs = [{ output_type: 'display_data', data, metadata: {} }];
    return decodeNotebook(update(JSON.stringify(root([code('1')])), 0, { outputs })).notebook.cells[0].outputs[0].data;
  };
  expect(savedAt(496)).toHaveProperty(['application/json']);
  expect(savedAt(497)).toEqual({ 'text/plain': expect.stringContaining('nested more than 500 deep') });
});

test('a very long stream is saved in blocks of whole lines, and reads back the same', () => {
  const outputs = [{ output_type: 'stream', name: 'stdout', text: `${'a line\n'.repeat(400_000)}the end` }];
  const written = update(JSON.stringify(root([code(['1'])])), 0, { outputs });
  const blocks = parse(written).cells[0].outputs[0].text;
  expect([blocks.length, blocks.filter((block) => !block.endsWith('\n')).length]).toEqual([43, 1]);
  expect(decodeNotebook(written).notebook.cells[0].outputs[0].text === outputs[0].text).toBe(true);
});

test('nbformat 3 loses nothing in its upgrade', () => {
  const outputs = [
    {
      output_type: 'pyout',
      prompt_number: 2,
      text: ['1\n', '2'],
      png: 'AAAA',
      json: ['{"a": 1}'],
      metadata: { png: { width: 3 } },
    },
    { output_type: 'stream', stream: 'stderr', text: ['old', 'lines'] },
    { output_type: 'pyerr', ename: 'E', evalue: 'v', traceback: ['t'] },
  ];
  const worksheets = [
    {
      cells: [{ cell_type: 'heading', level: 2, source: ['Title'], metadata: { tags: ['x'] } }],
      metadata: { name: 'first' },
    },
    { cells: [{ cell_type: 'code', input: ['x'], language: 'python', collapsed: false, prompt_number: 2, outputs }] },
  ];
  const text = JSON.stringify({ metadata: { name: 'n' }, nbformat: 3, nbformat_minor: 0, worksheets });
  expect(decodeNotebook(text).oldFormat).toBe(3);
  const data = { 'text/plain': ['1\n', '2'], 'image/png': 'AAAA', 'application/json': { a: 1 } };
  expect(parse(update(text, 1, { source: 'y' }))).toEqual({
    ...root([
      { cell_type: 'markdown', metadata: { tags: ['x'] }, source: ['## Title'] },
      code(['y'], {
        execution_count: 2,
        metadata: { collapsed: false },
        outputs: [
          { output_type: 'execute_result', execution_count: 2, data, metadata: { 'image/png': { width: 3 } } },
          { output_type: 'stream', name: 'stderr', text: ['old\n', 'lines'] },
          { output_type: 'error', ename: 'E', evalue: 'v', traceback: ['t'] },
        ],
      }),
    ]),
    metadata: { name: 'n', worksheets: [{ metadata: { name: 'first' }, cell_count: 1 }, { cell_count: 1 }] },
  });
});

test.each([
  ['{\n "cells": [\n  {"a": 1 "b": 2}\n ]\n}', 'not valid JSON at line 3, column 11 (comma expected)'],
  ['{\n "a": NaN, "cells": [],\n}', 'not valid JSON at line 3, column 1'],
  ['{\n<<<<<<< HEAD\n "cells": []\n=======\n>>>>>>> other\n}', 'merge-conflict markers, from line 2, column 1'],
  ['{\n "cells": []\n=======\n}', 'merge-conflict markers, from line 3, column 1'],
  ['', 'it is empty'],
  ['\ufeff \r\n', 'it is empty'],
  ['version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n', 'Git LFS pointer'],
  ['\n<!DOCTYPE html>\n<html>', 'a web page'],
  ['{\0"\0c\0', 'not UTF-8'],
  ['print("hi")', 'not valid JSON at line 1, column 1'],
  ['[1]', 'not a notebook'],
  ['{"name": "package"}', 'no list of "cells"'],
  ['{"cells": [], "nbformat": 5}', 'nbformat 5'],
  ['{"cells": [{}, null]}', 'cell 2, at line 1, column 16, is not'],
  [
    `{"cells": [], "metadata": ${'['.repeat(5000)}${']'.repeat(5000)}}`,
    'nested more than 500 deep, at line 1, column 527',
  ],
])('what cannot be read is refused with its cause (%#)', (text, cause) => {
  expect(() => decodeNotebook(text)).toThrow(
    expect.objectContaining({ code: 'INVALID_NOTEBOOK', message: expect.stringContaining(cause) }),
  );
});
