import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { load } from './csv.ts';
import { Database } from './database.ts';
import { SqlTable } from './sql-table.ts';

const WINDOW = { firstRow: 0, rows: 100, firstColumn: 0, columns: 50, pinnedRows: [], whole: false };

const database = await Database.open(mkdtempSync(join(tmpdir(), 'sayso-')));
afterAll(() => rmSync(database.scratch, { recursive: true }));

async function read(text, sort = null) {
  await database.rows('DROP VIEW IF EXISTS whole; DROP TABLE IF EXISTS cells_whole');
  const absolute = join(database.scratch, 'a.csv');
  writeFileSync(absolute, text);
  const table = new SqlTable(database, await load({ database, file: { absolute }, part: 'whole' }));
  return table.page({ clauses: [], view: { sort, hidden: [], pinned: [] }, window: WINDOW });
}

const sorted = async (text, column, descending = false) =>
  (await read(text, { column, descending })).positions.join('');
const columnsOf = async (text) =>
  (await read(text)).columns.map(({ names, cells }) => [...names, ...cells.map((cell) => cell.missing ?? cell)]);

test.each([
  ['nothing odd', 'a,b,c\n"x;\ny",1,p\nz,2,q'],
  ['a byte order mark, semicolons and CRLF', '\uFEFFa;b;c\r\n"x;\ny";1;p\r\nz;2;q\r\n'],
  ['mixed line ends', 'a,b,c\r\n"x;\r\ny",1,p\nz,2,q\r'],
  ['a line that names the delimiter', '\uFEFFsep=:\r\na:b:c\r\n"x;\ny":1:p\r\nz:2:q'],
  ['empty lines, and an empty last column', ',,,\na,b,c,\n"x;\ny",1,p,\n  \nz,2,q,\n\n'],
  ['spaces around cells', 'a, b, c\n"x;\ny", 1, p \n z, 2, q'],
  ['a title', 'Sales,,\n\na,b,c\n"x;\ny",1,p\nz,2,q'],
])('a file with %s reads like a clean one', async (_, text) => {
  expect(await columnsOf(text)).toEqual([
    ['a', 'x;\ny', 'z'],
    ['b', '1', '2'],
    ['c', 'p', 'q'],
  ]);
});

test('lines above the header are kept apart, and a header with a gap is still the header', async () => {
  expect((await read('Sales\nMade:,May\na,b,c,d\n1,2,3,4\n5,6,7,8')).file.notices).toEqual([
    'Above the header: Sales · Made: May',
  ]);
  expect(await tableOf(',value\n0,5\n1,6')).toEqual(['|0|1', 'value|5|6']);
  expect((await tableOf('name\nAda\nDoe, J\nBo'))[0]).toBe('name|Ada|Doe|Bo');
  expect(await read('')).toMatchObject({ rowCount: 0, columns: [] });
});

const tableOf = async (text) => (await columnsOf(text)).map((column) => column.join('|'));

test.each([
  ['Umsatzbericht\r\n\r\nname;betrag\r\nA;1,5\r\nB;2,25', ['name|A|B', 'betrag|1,5|2,25']],
  ['Bericht, Mai\nStand, heute\nname;betrag\nA;1,5\nB;2,25', ['name|A|B', 'betrag|1,5|2,25']],
  ['Preis, netto;Preis, brutto\n1,5;2,25\n3,5;4,25', ['Preis, netto|1,5|3,5', 'Preis, brutto|2,25|4,25']],
  ['Bericht, Mai\nPreis, netto;Preis, brutto\n1,5;2,25', ['Preis, netto|1,5', 'Preis, brutto|2,25']],
  ['n;betrag;notiz\nA;1,5\nB;2,5;x\nC;3,5\nD;4,5;y', ['n|A|B|C|D', 'betrag|1,5|2,5|3,5|4,5', 'notiz||x||y']],
  ['name\tbetrag\nA, B\t1,5\nC; D\t2,25', ['name|A, B|C; D', 'betrag|1,5|2,25']],
  ['betrag\r\n1,5\r\n2,25\r\n', ['betrag|1,5|2,25']],
  ['Bericht\n\nbetrag\n1,5\n2\n1.000,25', ['betrag|1,5|2|1.000,25']],
  ['Preis, netto\n1,5\n2\n3,25', ['Preis, netto|1,5|2|3,25']],
  ['x,y\n1,5\n2,25', ['x|1|2', 'y|5|25']],
  ['0,1\n1,5\n2,25', ['0|1|2', '1|5|25']],
  ['id,tags\n1,2;3\n4,5;6;7\n8,a;b', ['id|1|4|8', 'tags|2;3|5;6;7|a;b']],
  ['"a;b",c\n"1;2",3', ['a;b|1;2', 'c|3']],
])('%j is split where its writer meant', async (text, table) => {
  expect(await tableOf(text)).toEqual(table);
});

test.each([
  'Konto:;DE12\n',
  'Konto:;Giro;DE12\nVon:;1.5.2024;\nBis:;31.5.2024;\nSaldo:;7,5;\nBank:;X;\n',
  'Konto;Giro;DE12\n\n',
  'Konto;DE12\nBank;X\n',
  'Umsätze;;\nKonto;DE12;\n;;\n',
  'Konto;DE12\n\nBank;X\nVon;Mai\nBis;Juni\nKunde;Ada\n\n',
])('an export that starts with %j has its header below that', async (start) => {
  const table = await tableOf(`${start}Tag;Text;Betrag\n1.5.2024;a;1,5\n2.5.2024;b;2`);
  expect(table).toEqual(['Tag|1.5.2024|2.5.2024', 'Text|a|b', 'Betrag|1,5|2']);
});

test.each([
  ['id,,,\n1,2,3,4\n5,6,7,8', ['id|1|5', '|2|6', '|3|7', '|4|8']],
  ['Title\n\nname,,\nAda,1,x\nBo,2,y', ['name|Ada|Bo', '|1|2', '|x|y']],
  [',\n1,2\n3,4', ['|1|3', '|2|4']],
  ['a,b,\nx,y,z\nu,v,w', ['a|x|u', 'b|y|v', '|z|w']],
  ['a,b\n1,2\n3,4,5\n6,7,8\n9,1,2', ['a|1|3|6|9', 'b|2|4|7|1', '||5|8|2']],
  ['# Exported: 2024-05-01\n# Source: x\na\n1\n2', ['a|1|2']],
  ['GDP,,\nland,2019,2020\nDE,1.5,2', ['land|DE', '2019|1.5', '2020|2']],
  ['a,b\n1,2\n,\n3,4\n,\n', ['a|1||3|', 'b|2||4|']],
  ['a,b\n,\n,\n1,2\n\n3,4', ['a|||1|3', 'b|||2|4']],
  ['a\n1\n""\n\n4\n""\n', ['a|1|||4|']],
  ['a\r\r\n1\r\r\n2\r\r\n', ['a|1|2']],
])('%j keeps its header, blank names and all, and its rows of missing values', async (text, table) => {
  expect(await tableOf(text)).toEqual(table);
});

test('numbers sort as numbers, ties keep their order, and empty cells come last either way', async () => {
  const text = 'n,t\n10,b\nNA,\n9,a\n10,c';
  expect([await sorted(text, 'n'), await sorted(text, 'n', true)]).toEqual(['2031', '0321']);
  expect([await sorted(text, 't'), await sorted(text, 'row', true)]).toEqual(['2031', '3210']);
});

test.each([
  [['01234', '5'], 'text'],
  [['01/02/2024', '03/04/2024'], 'text'],
  [['01/02/2024', '13/04/2024'], 'time'],
  [['2023-02-28', '2023-02-29'], 'text'],
  [['2024-05-31T10:00:00.5Z', 'NA'], 'time'],
  [['1 May 2024', '31 May 2024'], 'time'],
  [['1 Jan 2024', '31 Apr 2024'], 'text'],
  [['1'.repeat(39), '1'], 'text'],
])('%j are of the kind %s', async (cells, kind) => {
  expect((await read(['value', ...cells].join('\n'))).columns[0].kind).toBe(kind);
});

test.each([
  [';', ['10,5', '9,25', '-1', '100,0']],
  [';', ['1,234', '1,2', '−1', '1.000,5']],
  [';', ['1 200,5 €', '99 €', '-1 €', '20 000 €']],
  [',', ['"1,234"', '999', '(7.5)', '"$20,000.10"']],
  [',', ['"10,5"', '"9,25"', '-1', '#DIV/0!']],
  [',', ['9007199254740993', '9007199254740992', '-1.5', '9007199254740994.0']],
  [';', ['-9.007.199.254.740.992', '-9.007.199.254.740.993', '-10.000.000.000.000.000.000', '0,5']],
  [';', ['10,5', '9,25-', '20,5-', '11']],
  [',', ['10%', '9.5%', '-inf', '1e3']],
  [',', ['2 days 00:00:00.5', '0 days 23:00:00', '-1 days +23:00:00', '10 days 00:00:00']],
  [';', ['1.10.2024', '30.9.2024', '31.12.2023', '1.1.2025']],
])('between "%s", %j sort by their value', async (delimiter, cells) => {
  const text = ['value', ...cells].map((cell) => `item${delimiter}${cell}`).join('\n');
  expect(await sorted(text, 'value')).toBe('2103');
});

test.each([
  ['n;m\n1.234;1,5\n999;2', '10'],
  ['n;m\n1.234;1.5\n999;2', '01'],
  ['n\tm\n1,234\t1,5\n999\t2', '01'],
  ['n,m\n"0,750",a\n2,b', '01'],
])('in %j the other numbers tell what a mark before three digits is', async (text, order) => {
  expect(await sorted(text, 'n')).toBe(order);
});

test('cells keep their tabs, quotes and backslashes, however long', async () => {
  const cells = ['a\tb', '"c"', 'd\\n', 'e'.repeat(3_000_000)];
  const text = ['n,t', ...cells.map((cell) => `1,"${cell.replaceAll('"', '""')}"`)].join('\n');
  expect((await columnsOf(text))[1]).toEqual(['t', ...cells.slice(0, 3), `${'e'.repeat(300)}…`]);
});

test('a column that is nearly of numbers or dates says why it counts as text', async () => {
  expect((await read('n,day\n1,01/02/2024\n2,\n3,\nTotal,')).file.notices).toEqual([
    '“n” sorts and filters as text, since it has “Total”.',
    '“day” sorts and filters as text, since “01/02/2024” could start with its day or its month.',
  ]);
  expect((await read('n;t\n1.234;a\n999;b')).file.notices).toEqual([
    '“n” sorts and filters as text, since its “.” could mark decimals or thousands.',
  ]);
});

test.each([
  ['Windows-1252 far down', Buffer.from(`a\n${'b\n'.repeat(140_000)}Zürich`, 'latin1'), /not text in UTF-8\.$/],
  ['UTF-8 that is cut short', Buffer.from('a\n€').subarray(0, -1), /not text in UTF-8\.$/],
  ['UTF-16 with no mark', Buffer.from('a\nb', 'utf16le'), 'It has a NUL character'],
])('%s is refused', async (_, bytes, why) => {
  await expect(read(bytes)).rejects.toThrow(why);
});

test('nothing of a ragged row is lost, and a stray quote is pointed out', async () => {
  expect(await tableOf('a,b\n1,2,3\n4,5')).toEqual(['a|1|4', 'b|2|5', '|3|']);
  const faulty = await read('a,b\n1,2\n\n"3,4\n5,6');
  expect([faulty.file.notices, faulty.libraries]).toEqual([[expect.stringContaining('Line 4')], []]);
});
