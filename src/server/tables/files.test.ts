import { mkdirSync, readdirSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import {
  by,
  expectTypedSummaries,
  expectViewsAndCode,
  python,
  rowsOf,
  TYPED,
  TYPED_VIEWS,
  tableAt,
  where,
} from '../../../test/support/tables.ts';
import { openWorkspace } from '../../../test/support/workspace.ts';

async function open(files = {}) {
  const world = await openWorkspace({ files });
  const page = world.connect();
  return { ...world, page, file: (path, reading) => tableAt(page, { kind: 'file', path, ...reading }) };
}

const WRITE_TYPED = `${TYPED}
import pyarrow.feather as feather, pyarrow.parquet as pq
pq.write_table(arrow, "a[1]'.parquet", row_group_size=2)
pq.write_table(arrow.slice(0, 1), "a1'.parquet")
feather.write_feather(arrow, "lz4.feather", chunksize=2)
bears = pl.from_arrow(arrow).with_columns(pair=pl.struct("price", "day"), id=pl.lit(2**64 - 1, pl.UInt64))
bears.write_ipc("zstd.arrow", compression="zstd")
digits = [D("1" * 41 + ".25"), D("-9.5"), None, D("1" * 41 + ".24"), D("9")]
long = pa.table({"id": range(5), "in": [{"n": 1}] * 5, "n": pa.array(digits, pa.decimal256(76, 2))})
pq.write_table(long, "long.parquet"), feather.write_feather(long, "long.feather")`;

test('Parquet and Feather files show each value as it is, and a view’s code gives its rows', async () => {
  const { folder, file } = await open();
  python(folder, WRITE_TYPED);
  const before = readdirSync(folder);
  const names = ["a[1]'.parquet", 'lz4.feather'];
  const views = [...TYPED_VIEWS, [by('kind'), '10342']];
  await expectViewsAndCode(
    folder,
    '',
    names.flatMap((name) => views.map((each) => [name, file(name), ...each])),
  );
  for (const name of names) {
    const rows = rowsOf(await file(name).page({}, { columns: 11 }));
    expect(rows.slice(0, 3)).toEqual([
      '1|0|9007199254740993|1|1.5|0.1|2.50|Ärger (x)|b|true|2024-02-29|2024-03-31 00:30:00.000000001+01:00',
      '2|1|<null>|2|<NaN>|0.2|10.00|007|a|false|<null>|<null>',
      '3|2|9007199254740992|3|<null>|<null>|<null>|<null>|<null>|<null>|2023-12-31|2024-04-01 03:30:00+02:00',
    ]);
    await expectTypedSummaries(file(name));
  }
  expect(rowsOf(await file('zstd.arrow').page())[0]).toMatch(
    /^1\|18446744073709551615\|.*\|Ärger \(x\)\|b\|.*\|\[1\]\|0 days 01:30:00\|\{price: 2.50, day: 2024-02-29\}$/s,
  );
  const partial = await file(names[0]).page(by('small', true), { inView: ['small'], columns: 9 });
  expect([partial.isPartial, rowsOf(partial)[0]]).toEqual([true, '5|||100||||||']);
  for (const name of ['long.parquet', 'long.feather']) {
    const { cells } = (await file(name).page(by('n'))).columns[2];
    expect.soft(cells).toEqual(['-9.50', '9.00', `${'1'.repeat(41)}.24`, `${'1'.repeat(41)}.25`, { missing: 'null' }]);
  }
  expect(readdirSync(folder)).toEqual(before);
});

const CLEAN = 'id,town,zip,price,day\n0,Zürich €,01234,1200.5,2024-05-31\n1,"",80331,NA,\n2,NA,,-9.25,2024-05-01\n';
const GERMAN =
  'Umsätze\r\n\r\nid;town;zip;price;day;\r\n0; Zürich € ;01234;1.200,5 €;31.05.2024;\r\n\r\n1;;80331;#N/A\r\n2;NA;;9,25-;01.05.2024;\r\n';
const WRITE_BOOK = `import datetime as dt, openpyxl, re, zipfile
book = openpyxl.Workbook()
for title, rows in {"it's": [["Sales"], [], ["id", "town", "zip", "price", "day"], [0, "Zürich €", "01234", 1200.5, dt.date(2024, 5, 31)],
        [1, "#N/A", 80331, "#DIV/0!"], [2, "NA", None, -9.25, dt.date(2024, 5, 1)]],
        "more": [["n", "at", "ok"], [0.1, dt.time(9, 30), True], [], [2, None, False], ['=IF(B2<1,"$&",0)']]}.items():
    sheet = book.create_sheet(title)
    for row in rows: sheet.append([None, *row])
book.active.append(["A cover"])
book.save("book.xlsx")
with zipfile.ZipFile("book.xlsx") as old, zipfile.ZipFile("zeros.xlsx", "w") as new:
    for name in old.namelist(): new.writestr(name, re.sub(b"<v ?/>|<v></v>", b"<v>0</v>", old.read(name)))`;
const LINES = [
  '{"id": 0, "town": "Zürich €", "zip": "01234", "price": 1200.5, "day": "2024-05-31"}',
  '{"id": 1, "zip": "80331", "price": null}\r\n',
  '{"town": "NA", "id": 2, "price": -9.25, "day": "2024-05-01"}',
];

test('text files and workbooks read alike however they were saved, and a view’s code gives its rows', async () => {
  const { folder, file } = await open({
    'clean.csv': CLEAN,
    'ansi.csv': Buffer.from(GERMAN.replaceAll('€', '\x80'), 'latin1'),
    'wide.csv': Buffer.from(`\uFEFF${CLEAN.replaceAll(',', '\t')}`, 'utf16le'),
    'named.csv': `Title\n\n${CLEAN}`
      .replace('2024-05-31', '31 May 2024')
      .replace('2024-05-01', '1 May 2024')
      .replaceAll('\n', '\r\r\n'),
    'lines.jsonl': LINES.join('\n'),
    'long.csv': '\uFEFFid,n,n\n0,90071992547409930001,1\n1,90071992547409930000,\n',
    'long.jsonl':
      '{"id": 0, "n": 90071992547409930001, "m": 1, "a/b": {"x": [1]}}\n{"id": 1, "n": 90071992547409930000, "m": "x"}',
  });
  python(folder, WRITE_BOOK);
  const views = [
    [where('town', 'is', 'Zürich €', 'NA'), '02'],
    [where('town', 'missing'), '1'],
    [where('zip', 'starts', '01'), '0'],
    [{ ...where('price', 'is-not', '1200.5'), pinned: ['day'] }, '12'],
    [by('price'), '201'],
    [{ ...by('day'), hidden: ['town'] }, '201'],
    [{ search: '2024-05-31' }, '0'],
  ];
  const tables = ['clean.csv', 'named.csv', 'wide.csv', 'book.xlsx', 'lines.jsonl'].map((name) => [name, file(name)]);
  tables.push(['ansi.csv', file('ansi.csv', { encoding: 'windows-1252' })]);
  await expectViewsAndCode(folder, '', [
    ...tables.flatMap((table) => views.map((each) => [...table, ...each])),
    ['long.csv', file('long.csv'), { ...by('n'), hidden: ['n (2)'] }, '10'],
    ['long.jsonl', file('long.jsonl'), where('n', '>', '90071992547409930000'), '0'],
    ['long.jsonl', file('long.jsonl'), where('m', 'is', '1'), '0'],
  ]);
  expect(rowsOf(await file('long.jsonl').page())[0]).toBe('1|0|90071992547409930001|1|{"x":[1]}');
  expect(rowsOf(await tables.at(-1)[1].page())[0]).toBe('1|0|Zürich €|01234|1.200,5 €|31.05.2024');
  await expect(file('ansi.csv').page()).rejects.toThrow('is not text in UTF-8');

  expect((await file('book.xlsx').page()).file).toEqual({
    sheets: ['Sheet', "it's", 'more'],
    sheet: "it's",
    notices: ['Above the header: Sales'],
  });
  expect.soft(rowsOf(await file('book.xlsx').page())[1]).toBe('2|1|<#N/A>|80331|<#DIV/0!>|<>');
  // Some libraries save no result with a formula, and others a zero.
  for (const name of ['book.xlsx', 'zeros.xlsx']) {
    const more = await file(name, { sheet: 'more' }).page();
    const formula = '4|<=IF(B2<1,"$&",0)>|<>|<>';
    expect.soft(rowsOf(more)).toEqual(['1|0.1|09:30:00|True', '2|<>|<>|<>', '3|2|<>|False', formula]);
    expect.soft([more.file.notices, more.libraries]).toEqual([[expect.stringContaining('no saved result')], []]);
  }
  expect((await file('clean.csv').code('polars', {}, 'sub')).code).toContain('pl.read_csv("../clean.csv"');
});

test('a damaged or huge file gets a message, a long one shows its start first, and a changed one is read again', async () => {
  const long = `n,text\r\n${Array.from({ length: 150_000 }, (_, n) => `${n},"a\r\nb ${n}"\r\n`).join('')}x,y,z`;
  const { folder, file, write } = await open({
    ...Object.fromEntries(
      ['parquet', 'feather', 'xlsx', 'jsonl'].map((kind) => [`bad.${kind}`, '{"a": 1}\nnot a table\n']),
    ),
    'huge.csv': '',
    'long.csv': long,
  });
  truncateSync(join(folder, 'huge.csv'), 2 ** 30 + 1);
  mkdirSync(join(folder, 'folder.csv'));
  const refusals = {
    'bad.parquet': 'can’t be read as Parquet',
    'bad.feather': 'can’t be read as Feather',
    'bad.xlsx': 'can’t be read as an Excel workbook',
    'bad.jsonl': 'record 2 is not one whole JSON object',
    'huge.csv': 'up to 1,024 MB',
    'folder.csv': 'no file at',
    '../outside.csv': 'leads out of the folder',
  };
  for (const [name, why] of Object.entries(refusals)) await expect(file(name).page()).rejects.toThrow(why);

  const glance = await file('long.csv').page({}, {}, true);
  expect([glance.file.isGlance, rowsOf(glance)[99]]).toEqual([true, '100|99|a\nb 99']);
  const whole = await file('long.csv').page({}, { firstRow: 149_999 });
  expect(rowsOf(whole)).toEqual(['150000|149999|a\nb 149999|<>', '150001|x|y|z']);
  await expect(file('long.csv').page({}, { rows: 150_001 })).rejects.toThrow('At most 1,000,000 cells');
  expect(readFileSync(join(folder, 'long.csv'), 'utf8')).toBe(long);
  write('long.csv', 'n\n1');
  expect(rowsOf(await file('long.csv').page())).toEqual(['1|1']);
});

/** pandas warns that periods of business days will go. */
const QUIETLY = 'import warnings; warnings.simplefilter("ignore")\n';
const WRITE_TIMES = `import datetime as dt, json, openpyxl, pandas as pd
units = "Y Y-JUN Q Q-MAR M 2M W W-WED B D h min s ms us ns".split()
moments = ["2024-05-31 13:05:07.123456789", "1969-02-03 04:05:06", None]
frame = pd.DataFrame({unit: pd.to_datetime(moments, format="ISO8601").to_period(unit) for unit in units})
frame["span"] = pd.to_timedelta(["10 days 00:00:01.000000005", "3 days 01:30:00", None])
frame.to_parquet("a.parquet"), frame.to_feather("a.feather")
print(json.dumps([[str(value) for value in row] for row in frame.head(2).values]))
book = openpyxl.Workbook()
book.active.append(["at", "clock", "worked"])
for n in range(50): book.active.append([dt.datetime(2024, 5, 31, 13, n, 7), dt.time(8, n), dt.timedelta(hours=499 - 10 * n)])
book.save("a.xlsx")`;

test('periods, durations and a sheet’s times show as pandas shows them', async () => {
  const { folder, file } = await open();
  const rows = JSON.parse(python(folder, QUIETLY + WRITE_TIMES));
  const checks = [];
  const printing = async (name, library, view, column) => {
    const [imports, frame] = (await file(name).code(library, view)).code.split('\n\n');
    checks.push(`${imports}\nprint(*${frame}["${column}"])`);
  };
  for (const name of ['a.parquet', 'a.feather']) {
    const { columns } = await file(name).page();
    expect([0, 1].map((row) => columns.map(({ cells }) => cells[row]))).toEqual(rows);
    expect(await file(name).summary('Q')).toEqual({ rows: 3, missing: 1, range: ['1969Q1', '2024Q2'] });
    await printing(name, 'pandas', by('Q'), 'Q');
  }
  const short = { ...where('worked', '<', '30 h'), ...by('worked') };
  expect((await file('a.xlsx').page(short)).columns[2].cells).toEqual(['09:00:00', '19:00:00', '1 day, 5:00:00']);
  for (const library of ['pandas', 'polars']) await printing('a.xlsx', library, short, 'clock');
  expect(python(folder, QUIETLY + checks.join('\n'))).toBe(
    `${'1969Q1 2024Q2 NaT\n'.repeat(2)}${'08:49:00 08:48:00 08:47:00\n'.repeat(2)}`,
  );
  const [at, clock, worked] = (await file('a.xlsx').page()).columns.map(({ cells }) => cells);
  const minutes = Array.from({ length: 50 }, (_, n) => String(n).padStart(2, '0'));
  expect.soft(at).toEqual(minutes.map((minute) => `2024-05-31 13:${minute}:07`));
  expect.soft(clock).toEqual(minutes.map((minute) => `08:${minute}:00`));
  expect(worked[0]).toBe('20 days, 19:00:00');
});

test('a reader ends with its table, and an empty or wrongly named file is called that', async () => {
  const { folder, file, page } = await open({ 'a.csv': 'a\n1', 'empty.parquet': '', 'book.csv': 'PK\x03\x04\0' });
  await expect.soft(file('empty.parquet').page()).rejects.toThrow('The file is empty.');
  await expect.soft(file('book.csv').page()).rejects.toThrow('an Excel workbook');
  const temporary = join(folder, 'temporary');
  mkdirSync(temporary);
  vi.stubEnv('TMPDIR', temporary);
  onTestFinished(() => void vi.unstubAllEnvs());
  await file('a.csv').page();
  expect(readdirSync(temporary)).toHaveLength(1);
  await page.call('table.close', { path: 'a.csv' });
  await expect.poll(() => readdirSync(temporary)).toEqual([]);
});
