import { execFileSync } from 'node:child_process';
import { expect } from 'vitest';
import { PYTHON } from './sayso.ts';

const PLAIN = { filters: [], search: '', sort: null, hidden: [], pinned: [] };
const FIRST_PAGE = { firstRow: 0, rows: 100, firstColumn: 0, columns: 50, pinnedRows: [], whole: false };

/** Asks about one table as the page does. */
export function tableAt(page, source) {
  const ask = (method, view, rest) =>
    page.call(method, { source, version: crypto.randomUUID(), view: { ...PLAIN, ...view }, ...rest });
  return {
    page: (view, window, glance) => ask('table.page', view, { window: { ...FIRST_PAGE, ...window }, glance }),
    summary: (column, view) => ask('table.summary', view, { column }),
    code: (library, view, directory = '') => ask('table.code', view, { library, directory }),
  };
}

const textOf = (cell) => (typeof cell === 'string' ? cell : `<${cell.missing}>`);

/** Each row as one string, with a missing value in angle brackets. */
export const rowsOf = ({ index, columns }) =>
  index[0].cells.map((_, row) => [...index, ...columns].map(({ cells }) => textOf(cells[row])).join('|'));

export const where = (column, test, ...values) => ({ filters: [{ column, test, values }] });
export const by = (column, descending = false) => ({ sort: { column, descending } });

export const python = (folder, code) => execFileSync(PYTHON, ['-'], { cwd: folder, input: code, encoding: 'utf8' });

const RUNNER = `
import ast, json, warnings
warnings.simplefilter("ignore")
def result_of(code):
    *imports, last = ast.parse(code).body
    names = dict(globals())
    try:
        exec(compile(ast.Module(imports, []), "cell", "exec"), names)
        frame = eval(compile(ast.Expression(last.value), "cell", "eval"), names)
        return {"ids": [int(each) for each in frame["id"]], "width": frame.shape[1]}
    except Exception as error:
        return repr(error)
`;

/**
 * Writes each view as code, in each library that its table offers, and runs that after `setup`. It has to give the
 * rows that the view shows, which their column `id` tells apart. A case is a table, a view, and the ids that it shows.
 */
export async function expectViewsAndCode(folder, setup, cases) {
  const written = [];
  for (const [name, table, view, ids] of cases) {
    const { columns, libraries } = await table.page(view);
    const shown = columns.find(({ key }) => key === 'id').cells.map(Number);
    expect.soft([name, view, shown.join('')]).toEqual([name, view, ids]);
    expect(libraries).not.toEqual([]);
    for (const library of libraries)
      written.push({ code: (await table.code(library, view)).code, result: { ids: shown, width: columns.length } });
  }
  const codes = JSON.stringify(JSON.stringify(written.map(({ code }) => code)));
  const results = JSON.parse(
    python(folder, `${setup}\n${RUNNER}\nprint(json.dumps(list(map(result_of, json.loads(${codes})))))`),
  );
  const wrong = written.flatMap((each, at) =>
    JSON.stringify(each.result) === JSON.stringify(results[at]) ? [] : { ...each, got: results[at] },
  );
  expect(wrong).toEqual([]);
}

/** A name that would end a string, or be taken for a pattern, if it were pasted into code. */
export const ODD = `it's "odd"\\ \n{x} \u202e 🙂`;

/** Python for an Arrow table with a column of each kind. */
export const TYPED = `import datetime as dt, decimal, json, pandas as pd, polars as pl, pyarrow as pa
odd, D, nan = json.loads(${JSON.stringify(JSON.stringify(ODD))}), decimal.Decimal, float("nan")
utc = [1711841400_000000001, None, 1711935000_000000000, 1711839599_000000000, 1711841400_000000001]
arrow = pa.table({
    "id": [0, 1, 2, 3, 4],
    "big": [2**53 + 1, None, 2**53, -1, 2**53 + 1],
    "small": pa.array([1, 2, 3, 2, 100], pa.int8()),
    "real": [1.5, nan, None, float("-inf"), 1.5],
    "single": pa.array([0.1, 0.2, None, 0.1, 0.3], pa.float32()),
    "price": pa.array([D("2.50"), D("10.00"), None, D("-0.05"), D("2.50")], pa.decimal128(22, 2)),
    "text": ["Ärger (x)", "007", None, "", "a.b"],
    "kind": pa.array(["b", "a", None, "b", "c"]).dictionary_encode(),
    "flag": [True, False, None, True, False],
    "day": [dt.date(2024, 2, 29), None, dt.date(2023, 12, 31), dt.date(2024, 3, 1), dt.date(2024, 2, 29)],
    "when": pa.array(utc, pa.timestamp("ns", "Europe/Berlin")),
    "^.*$": [5, 4, 3, 2, 1],
    odd: [odd, "x", None, odd, "y"],
    "list": [[1], None, [], [2, 3], [1]],
    "wait": pa.array([5400, None, -30, 2 * 86400, 1], pa.duration("s")),
})`;

/** What that table's columns come to, wherever it is. */
export async function expectTypedSummaries({ summary }) {
  expect(await summary('real')).toEqual({ rows: 5, missing: 2, range: ['-inf', '1.5'], bins: [2] });
  const small = { rows: 4, missing: 0, range: ['1', '3'], bins: [1, 2, 1] };
  expect(await summary('small', where('small', '<', '9'))).toEqual(small);
  expect(await summary('kind')).toMatchObject({ missing: 1, distinct: 3, top: { 0: ['b', 2] } });
  expect((await summary('when')).range[1]).toBe('2024-04-01 03:30:00+02:00');
  for (const column of ['big', 'price', 'day', 'when', 'wait']) {
    const { bins, missing } = await summary(column);
    expect([column, missing, bins.reduce((sum, count) => sum + count)]).toEqual([column, 1, 4]);
  }
}

/** Views of that table, each with the ids that it shows. */
export const TYPED_VIEWS = [
  [where('big', 'is', '9007199254740993'), '04'],
  [where('big', 'is-not', '9007199254740993', '-1'), '12'],
  [where('small', '<', '2.5'), '013'],
  [where('small', '<', '1e3'), '01234'],
  [where('real', '>', '0'), '04'],
  [where('real', 'missing'), '12'],
  [where('single', 'is', '0.1'), '03'],
  [where('price', 'between', '-0.05', '2.5'), '034'],
  [where('text', 'contains', 'äRGER ('), '0'],
  [where('text', 'lacks', '.'), '0123'],
  [where('text', 'starts', '0'), '1'],
  [where('text', 'is', ''), '3'],
  [where('kind', 'is', 'b', 'none'), '03'],
  [where('kind', 'ends', 'C'), '4'],
  [where('flag', 'is-not', 'True'), '124'],
  [where('day', '<=', '2024-02'), '024'],
  [where('when', 'is', '2024-03-31'), '04'],
  [where('when', '>', '2024-03-31 00:30:00'), '2'],
  [where(ODD, 'is', ODD), '03'],
  [where('list', 'present'), '0234'],
  [where('wait', 'between', '1.0005 s', '1:30'), '0'],
  [where('wait', 'is-not', '2 days'), '0124'],
  [{ ...where('^.*$', '>', '1'), ...by('^.*$') }, '3210'],
  [{ search: '100' }, '4'],
  [{ search: 'B', hidden: ['kind'] }, '4'],
  [{ search: '2023', pinned: [ODD, '^.*$'] }, '2'],
  [by('big'), '32041'],
  [by('real', true), '04312'],
  [by('price'), '30412'],
  [by('text'), '31402'],
  [by('day', true), '30421'],
  [by('when'), '30421'],
  [by('flag', true), '03142'],
  [by('row', true), '43210'],
];
