import { expect, test } from 'vitest';
import { orderOf, pageOf, parseCsv } from './csv.ts';

const FIRST_PAGE = { firstRow: 0, firstColumn: 0, sort: null };
const read = (text, cut = false) => parseCsv(text, false, cut);
const sorted = (csv, column, descending = false) => orderOf(csv, { column, descending, id: '' });
const columnsOf = (csv) =>
  pageOf(csv, orderOf(csv, null), FIRST_PAGE).columns.map(({ names, cells }) => [...names, ...cells]);

test.each([
  ['nothing odd', 'a,b,c\n"x;\ny",1,p\nz,2,q'],
  ['a byte order mark, semicolons and CRLF', '\uFEFFa;b;c\r\n"x;\ny";1;p\r\nz;2;q\r\n'],
  ['mixed line ends', 'a,b,c\r\n"x;\r\ny",1,p\nz,2,q\r'],
  ['a line that names the delimiter', '\uFEFFsep=:\r\na:b:c\r\n"x;\ny":1:p\r\nz:2:q'],
  ['empty rows, and an empty last column', ',,,\na,b,c,\n"x;\ny",1,p,\n  \nz,2,q,\n,,,\n'],
  ['spaces around cells', 'a, b, c\n"x;\ny", 1, p \n z, 2, q'],
  ['a title', 'Sales,,\n\na,b,c\n"x;\ny",1,p\nz,2,q'],
])('a file with %s reads like a clean one', (_, text) => {
  expect(columnsOf(read(text))).toEqual([
    ['a', 'x;\ny', 'z'],
    ['b', '1', '2'],
    ['c', 'p', 'q'],
  ]);
});

test('lines above the header are kept apart, and a header with a gap is still the header', () => {
  expect(read('Sales\nMade:,May\na,b,c,d\n1,2,3,4\n5,6,7,8').preamble).toEqual(['Sales', 'Made: May']);
  expect(read(',value\n0,5\n1,6')).toMatchObject({ preamble: [], header: ['', 'value'] });
  expect(read('name\nAda\nDoe, J\nBo')).toMatchObject({ preamble: [], header: ['name'] });
  expect(read('')).toMatchObject({ preamble: [], header: [], rows: [], width: 0 });
});

test('numbers sort as numbers, ties keep their order, and empty cells come last either way', () => {
  const csv = read('n,t\n10,b\nNA,\n9,a\n10,C');
  const orders = [sorted(csv, 1), sorted(csv, 1, true), sorted(csv, 2), sorted(csv, 0, true)];
  expect(orders.map(({ positions }) => positions.join(''))).toEqual(['2031', '0321', '2031', '3210']);
  expect(orders.map(({ asText }) => asText)).toEqual([false, false, true, false]);
});

test.each([
  [';', ['10,5', '9,25', '-1', '100,0']],
  [';', ['1,234', '1,2', '−1', '1.000,5']],
  [';', ['1 200,5 €', '99 €', '-1 €', '20 000 €']],
  [',', ['"1,234"', '999', '(7.5)', '"$20,000.10"']],
  [',', ['"10,5"', '"9,25"', '-1', '#DIV/0!']],
  [',', ['10%', '9.5%', '-inf', '1e3']],
])('between "%s", %j sort by their value', (delimiter, cells) => {
  const csv = read(['value', ...cells].map((cell) => `item${delimiter}${cell}`).join('\n'));
  expect(sorted(csv, 2)).toEqual({ positions: [2, 1, 0, 3], asText: false });
});

test('nothing of a ragged row is lost, a row that was cut is dropped, and a stray quote is pointed out', () => {
  expect(columnsOf(read('a,b\n1,2,3\n4,5\n6,', true)).map(String)).toEqual(['a,1,4', 'b,2,5', ',3,']);
  expect(read('a,b\n1,2\n\n"3,4\n5,6').fault).toContain('Line 4');
});
