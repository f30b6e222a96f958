import { type Analysis, addBelow, change, edit } from './case.ts';

const VALID = "readings[readings['level'] >= 0]";
const ARROW = "table.filter(pc.greater_equal(table['level'], 10))";

export const sensors: Analysis = {
  name: '2,000,000 readings, in pandas, polars, Arrow and numpy',
  sources: [
    'import numpy as np\nimport pandas as pd\nimport polars as pl\nimport pyarrow as pa\nimport pyarrow.compute as pc',
    `rng = np.random.default_rng(5)
n = 2_000_000
codes = rng.integers(0, 3, n)
codes[1_234_567] = 3
readings = pd.DataFrame({
    'tick': np.arange(n),
    'probe': pd.Categorical.from_codes(codes, ['air', 'soil', 'water', 'spare']),
    'level': rng.integers(0, 1000, n).astype(float),
})`,
    `valid = ${VALID}.copy()`,
    "scaled = valid['level'] / (valid['tick'] + 1)",
    "table = pa.table({name: readings[name].to_numpy() for name in ['tick', 'level']})",
    `high = ${ARROW}`,
    "steps = pl.from_arrow(table).with_columns(step=pl.col('level').diff(1))",
    "grid = readings['level'].to_numpy().reshape(-1, 4)[:, :3] * 2",
  ],
  cases: [
    change('one row of two million', edit(VALID, `${VALID}.iloc[:-1]`, 'rows-lost valid')),
    change(
      'a category with one row',
      edit(VALID, "readings[readings['probe'] != 'spare']", 'rows-lost valid', 'category-lost valid'),
    ),
    change('one missing value', addBelow(VALID, "valid.loc[1_000_003, 'level'] = np.nan", 'nulls-rose valid')),
    change('one other value', addBelow(VALID, "valid.loc[1_000_003, 'level'] = 5000", 'changed valid')),
    change('one division by zero', edit("valid['tick'] + 1", "valid['tick'] - 777_777", 'not-finite scaled')),
    change('> for >=, in Arrow', edit('greater_equal', 'greater', 'rows-lost high')),
    change(
      'floats cut to whole numbers, in Arrow',
      edit(ARROW, `${ARROW}.cast(pa.schema({'tick': pa.int64(), 'level': pa.int16()}))`, 'type-changed high'),
    ),
    change('a lag of two, in polars', edit('diff(1)', 'diff(2)', 'nulls-rose steps')),
    change('an array less its first row', edit('[:, :3]', '[1:, :3]', 'rows-lost grid')),
    change('other columns of an array', edit('[:, :3]', '[:, 1:]', 'changed grid')),

    change('a mask for a filter that keeps all', edit(VALID, "readings.loc[readings['level'].notna()]")),
    change('an expression, in Arrow', edit("pc.greater_equal(table['level'], 10)", "pc.field('level') >= 10")),
    change('other chunks, in Arrow', edit(ARROW, `pa.Table.from_batches(${ARROW}.to_batches(70_001))`)),
    change('shift for diff, in polars', edit('.diff(1)', " - pl.col('level').shift()")),
    change('an array in column order', addBelow('grid =', 'grid = np.asfortranarray(grid)')),
  ],
};
