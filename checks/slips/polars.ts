import { type Analysis, addBelow, afterRestart, change, edit, showsAt } from './case.ts';

const JOIN = "orders.join(products, on='sku', how='left', maintain_order='left')";
const PAID = "sales.filter(pl.col('status') != 'void')";
const UNITS = "pl.col('units').str.strip_chars().cast(pl.Int64)";
const TOTAL = "(pl.col('units') * pl.col('price')).alias('total')";

export const shop: Analysis = {
  name: 'Orders, in polars',
  sources: [
    'import numpy as np\nimport polars as pl',
    `rng = np.random.default_rng(3)
n = 50_000
orders = pl.DataFrame({
    'order': np.arange(n),
    'sku': rng.integers(0, 42, n),
    'shop': rng.choice(['Leeds', 'York', 'Hull', 'Bath'], n),
    'status': rng.choice(['paid', 'sent', 'void'], n),
    'units': rng.choice(['1', '2', ' 3', '200'], n),
    'rebate': rng.integers(0, 5, n),
    'day': rng.choice([f'2024-{month:02d}-{day:02d}' for month in range(1, 13) for day in range(1, 29)], n),
})`,
    `products = pl.DataFrame({
    'sku': np.arange(40),
    'line': ['tools', 'toys', 'books', 'food'] * 10,
    'price': np.arange(40) * 1.25 + 2,
})`,
    `sales = ${JOIN}`,
    `sales = sales.with_columns(${UNITS})`,
    "sales = sales.with_columns(pl.col('day').str.to_date('%Y-%m-%d'))",
    `paid = ${PAID}`,
    `def priced(frame):\n    return frame.with_columns(${TOTAL})`,
    'paid = priced(paid)',
    "paid = paid.with_columns(share=pl.col('total') / (pl.col('rebate') + 1))",
    "by_shop = paid.group_by('shop').agg(pl.col('total').sum(), pl.len()).sort('shop')\nby_shop",
    "daily = paid.lazy().group_by('day').agg(pl.col('total').sum()).sort('day').collect()",
    "trend = daily['total'].rolling_mean(7)",
    "top = paid.drop_nulls('total').sort('total', 'order', descending=True).head(10)\nprint(top['order'].to_list())",
  ],
  cases: [
    change('an inner join', edit("how='left'", "how='inner'", 'rows-lost sales')),
    change(
      'a join to doubled keys',
      edit('join(products,', 'join(pl.concat([products, products.head(2)]),', 'rows-gained sales'),
    ),
    change(
      'a join to keys off by one',
      edit('join(products,', "join(products.with_columns(pl.col('sku') + 3),", 'nulls-rose sales'),
    ),
    change('a join without a column', edit('join(products,', "join(products.drop('line'),", 'column-lost sales')),
    change('a lax cast', edit(UNITS, "pl.col('units').cast(pl.Int64, strict=False)", 'nulls-rose sales')),
    change(
      'a cast that overflows',
      edit('cast(pl.Int64)', 'cast(pl.Int8, strict=False)', 'nulls-rose sales', 'type-changed sales'),
    ),
    change('a cast that fails', edit('cast(pl.Int64)', 'cast(pl.Int8)', 'new-error InvalidOperationError')),
    change(
      'day and month swapped',
      edit("'%Y-%m-%d'", "'%Y-%d-%m', strict=False", 'nulls-rose sales'),
      showsAt('daily = ', 'rows-lost daily'),
    ),
    change('dates left as text', edit(".str.to_date('%Y-%m-%d')", '', 'type-changed sales')),
    change('a narrower filter', edit("!= 'void'", "== 'paid'", 'rows-lost paid', 'category-lost paid')),
    change('a filter in the wrong case', edit("!= 'void'", "!= 'Void'", 'rows-gained paid')),
    change(
      'a filter that drops nulls too',
      edit("!= 'void'", "!= 'void', pl.col('line') != 'gifts'", 'rows-lost paid'),
    ),
    change(
      'a sum for a product, in a function',
      edit("') * pl.col('price')", "') + pl.col('price')"),
      showsAt('= priced(', 'changed paid'),
    ),
    change('a division by zero', edit("(pl.col('rebate') + 1)", "pl.col('rebate')", 'not-finite paid')),
    change(
      'a grouping by one key more',
      edit("group_by('shop')", "group_by('shop', 'status', maintain_order=True)", 'rows-gained by_shop', 'output'),
    ),
    change('a mean for a sum', edit('.sum(), pl.len()', '.mean(), pl.len()', 'changed by_shop', 'output')),
    change('a lazy slice off by one', edit('.collect()', '.slice(1).collect()', 'rows-lost daily')),
    change('a window off by one', edit('rolling_mean(7)', 'rolling_mean(8)', 'nulls-rose trend')),
    change('the top nine', edit('head(10)', 'head(9)', 'rows-lost top', 'output')),
    change(
      'a new cell that keeps one row a key',
      addBelow('= priced(', "paid = paid.unique(['sku', 'day'], maintain_order=True)", 'rows-lost paid'),
    ),
    change(
      'a new cell that folds two shops',
      addBelow('= priced(', "paid = paid.with_columns(pl.col('shop').replace('Hull', 'York'))", 'category-lost paid'),
    ),
    change(
      'a new cell that drops a column in place',
      addBelow('= priced(', "_ = paid.drop_in_place('line')", 'column-lost paid'),
    ),
    change(
      'a new cell that fills with zeros',
      addBelow('= priced(', "paid = paid.with_columns(pl.col('price').fill_null(0))", 'changed paid'),
    ),
    afterRestart('a narrower filter', edit("!= 'void'", "== 'paid'", 'rows-lost paid')),

    change(
      'a lazy join',
      edit(JOIN, "orders.lazy().join(products.lazy(), on='sku', how='left', maintain_order='left').collect()"),
    ),
    change('both keys named', edit("on='sku'", "left_on='sku', right_on='sku'")),
    change('to_integer for a cast', edit('.cast(pl.Int64)', '.str.to_integer()')),
    change('strptime for to_date', edit('to_date(', 'strptime(pl.Date, ')),
    change('is_in for !=', edit("!= 'void'", ".is_in(['paid', 'sent'])")),
    change('remove for filter', edit(PAID, "sales.remove(pl.col('status') == 'void')")),
    change('a keyword for an alias', edit(TOTAL, "total=pl.col('price') * pl.col('units')")),
    change('pipe for a call', edit('priced(paid)', 'paid.pipe(priced)')),
    change('an eager grouping', edit('paid.lazy()', 'paid'), edit('.collect()', '')),
    change('a slice for head', edit('.head(10)', '[:10]')),
    change(
      'a new cell that cuts into chunks',
      addBelow('= priced(', 'paid = pl.concat([paid[:999], paid[999:]], rechunk=False)'),
    ),
    change('a new cell that goes through Arrow', addBelow('= priced(', 'paid = pl.from_arrow(paid.to_arrow())')),
    change('a new cell with a new name', addBelow('= priced(', "hull = paid.filter(shop='Hull').select('order')")),
    change('a step given its own name', edit(`paid = ${PAID}`, `kept = ${PAID}`), edit('priced(paid)', 'priced(kept)')),
  ],
};
