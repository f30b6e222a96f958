import { type Analysis, addBelow, afterRestart, change, edit, remove, showsAt } from './case.ts';

const MERGE = "df = raw.merge(sites, on='site', how='left')";
const DOSE = "pd.to_numeric(df['dose'].str.replace(',', ''))";
const ADULTS = "df[df['age'] >= MIN_AGE].copy()";
const TIDY = "frame.dropna(subset=['cost'])";
const PER_DAY = "clean['per_day'] = clean['cost'] / (clean['days'] + 1)";
const NO_TESTS = "df = df[df['patient'] >= 10].copy()";
const CAP = "df.loc[df['cost'] > 1500, 'cost'] = 1500";

export const clinic: Analysis = {
  name: 'Clinic visits, in pandas',
  sources: [
    'import numpy as np\nimport pandas as pd',
    `rng = np.random.default_rng(7)
n = 16_000
SITES = ['Ashby', 'Bexley', 'Carlow', 'Dover', 'Elgin', 'Frome', 'Georgetown']
visits = pd.DataFrame({
    'patient': np.arange(n),
    'site': rng.choice(SITES, n),
    'age': rng.integers(10, 90, n),
    'zip': [f'{code:05d}' for code in rng.integers(0, 99_999, n)],
    'cost': rng.gamma(2, 150, n).round(2),
    'days': rng.integers(0, 9, n),
    'smoker': rng.choice(['yes', 'no', 'former'], n),
    'dose': rng.choice(['5', '250', '1,200'], n),
    'seen': rng.choice(pd.date_range('2024-01-01', '2024-12-31').strftime('%d/%m/%Y'), n),
})
visits.loc[::40, 'cost'] = np.nan
visits.to_csv('visits.csv', index=False)`,
    `sites = pd.DataFrame({
    'site': ['Ashby', 'Bexley', 'Carlow', 'Dover', 'Elgin', 'Frome'],
    'region': ['north', 'north', 'south', 'south', 'east', 'west'],
    'beds': [120, 80, 45, 300, 150, 60],
})`,
    "raw = pd.read_csv('visits.csv', dtype={'zip': str})",
    MERGE,
    NO_TESTS,
    "df['seen'] = pd.to_datetime(df['seen'], format='%d/%m/%Y')",
    `df['dose'] = ${DOSE}`,
    "df['risk'] = df['smoker'].map({'yes': 1.0, 'no': 0.0, 'former': 0.5})",
    CAP,
    'MIN_AGE = 18',
    `adults = ${ADULTS}`,
    `def tidy(frame):\n    return ${TIDY}.drop_duplicates('patient').copy()`,
    'clean = tidy(adults)',
    PER_DAY,
    "clean['band'] = pd.cut(clean['age'], [17, 40, 65, 90], labels=['young', 'middle', 'old'])",
    "by_region = clean.groupby('region', dropna=False).agg(seen=('patient', 'size'), cost=('cost', 'mean'))\nby_region",
    "table = clean.pivot_table(index='site', columns='band', values='per_day', aggfunc='mean', observed=True)\ntable.round(1)",
    "monthly = clean.set_index('seen')['cost'].resample('MS').sum()\ngrowth = monthly.pct_change(1).dropna()",
    "mean_cost = clean['cost'].mean()\nprint(f'{len(clean)} visits at {mean_cost:.2f}')",
  ],
  cases: [
    change('an inner join', edit("how='left'", "how='inner'", 'rows-lost df', 'category-lost df')),
    change('a join with its default', edit(", how='left'", '', 'rows-lost df')),
    change('a right join', edit("how='left'", "how='right'", 'rows-lost df')),
    change(
      'a join to doubled keys',
      edit('merge(sites,', 'merge(pd.concat([sites, sites.head(1)]),', 'rows-gained df'),
    ),
    change(
      'keys that no longer match',
      edit('merge(sites,', "merge(sites.assign(site=sites['site'].replace('Dover', 'dover')),", 'nulls-rose df'),
    ),
    change(
      'a lookup with a row less',
      edit('60],\n})', '60],\n}).iloc[1:]', 'rows-lost sites'),
      showsAt(MERGE, 'changed df'),
    ),
    change('a column left out of a join', edit('merge(sites,', "merge(sites[['site', 'region']],", 'column-lost df')),
    change('postcodes read as numbers', edit(", dtype={'zip': str}", '', 'type-changed raw')),
    change('a skipped first row', edit("'zip': str}", "'zip': str}, skiprows=[1]", 'rows-lost raw')),
    change('a limit left in', edit("'zip': str}", "'zip': str}, nrows=15_000", 'rows-lost raw')),
    change('day and month swapped', edit("format='%d/%m/%Y'", "format='%m/%d/%Y', errors='coerce'", 'nulls-rose df')),
    change('thousands coerced away', edit(DOSE, "pd.to_numeric(df['dose'], errors='coerce')", 'nulls-rose df')),
    change('numbers left as text', edit(DOSE, "df['dose'].str.replace(',', '')", 'type-changed df')),
    change('a comma read as a point', edit("replace(',', '')", "replace(',', '.')", 'type-changed df')),
    change('a map with a key missing', edit(", 'former': 0.5", '', 'nulls-rose df')),
    change('a map turned round', edit("'yes': 1.0, 'no': 0.0", "'yes': 0.0, 'no': 1.0", 'changed df')),
    change(
      'outliers blanked in place',
      edit("'cost'] = 1500", "'cost'] = np.nan", 'nulls-rose df'),
      showsAt('= tidy(', 'rows-lost clean'),
    ),
    change('another cap', edit("'cost'] = 1500", "'cost'] = 150", 'changed df')),
    change('> for >=', edit('>= MIN_AGE', '> MIN_AGE', 'rows-lost adults')),
    change('one row less', edit('>= 10]', '>= 12]', 'rows-lost df')),
    change(
      'another constant',
      edit('MIN_AGE = 18', 'MIN_AGE = 21', 'changed MIN_AGE'),
      showsAt(ADULTS, 'rows-lost adults'),
    ),
    change('dropna on all columns, in a function', edit(TIDY, 'frame.dropna()'), showsAt('= tidy(', 'rows-lost clean')),
    change(
      'duplicates by the wrong key, in a function',
      edit("duplicates('patient')", "duplicates('zip')"),
      showsAt('= tidy(', 'rows-lost clean'),
    ),
    change('a division by zero', edit("(clean['days'] + 1)", "clean['days']", 'not-finite clean')),
    change('a bin that starts too late', edit('[17, 40', '[18, 40', 'nulls-rose clean')),
    change('bins closed on the other side', edit('65, 90],', '65, 90], right=False,', 'changed clean')),
    change('a grouping that drops missing keys', edit(', dropna=False', '', 'rows-lost by_region', 'output')),
    change('a median for a mean', edit("('cost', 'mean')", "('cost', 'median')", 'changed by_region', 'output')),
    change('a sum for a mean', edit("aggfunc='mean'", "aggfunc='sum'", 'changed table', 'output')),
    change('a lag of two', edit('pct_change(1)', 'pct_change(2)', 'rows-lost growth')),
    change(
      'a mean that is not a number',
      edit("= clean['cost'].mean()", "= adults['cost'].mean(skipna=False)", 'not-finite mean_cost'),
    ),
    change('a misspelt column', edit("= clean['cost'].mean()", "= clean['costs'].mean()", 'new-error KeyError')),
    change('a new cell that drops rows in place', addBelow(CAP, 'df.dropna(inplace=True)', 'rows-lost df')),
    change('a new cell that drops a column', addBelow(CAP, "df = df.drop(columns='zip')", 'column-lost df')),
    change(
      'a new cell that folds two categories',
      addBelow(CAP, "df['smoker'] = df['smoker'].replace('former', 'no')", 'category-lost df'),
    ),
    change('a new cell that truncates', addBelow(CAP, "df['risk'] = df['risk'].astype(int)", 'type-changed df')),
    change('a new cell that changes one value', addBelow(CAP, "df.loc[7777, 'days'] = 80", 'changed df')),
    change('a new cell that changes one text', addBelow(CAP, "df.loc[7777, 'zip'] = '00000'", 'changed df')),
    change('a new cell that sorts one column alone', addBelow(CAP, "df['days'] = np.sort(df['days'])", 'changed df')),
    change(
      'a new cell whose function changes its argument',
      addBelow(
        CAP,
        "def blank(frame):\n    frame.loc[frame['days'] == 0, 'risk'] = np.nan\nblank(df)",
        'nulls-rose df',
      ),
    ),
    change(
      'a new cell whose values a filter below drops',
      addBelow(CAP, "df['age'] = df['age'] - 1", 'changed df'),
      showsAt(ADULTS, 'rows-lost adults'),
    ),
    change('a deleted filter', remove(NO_TESTS), showsAt("format='%d", 'rows-gained df')),
    change(
      'a slip above a rewrite',
      edit("how='left'", "how='inner'", 'rows-lost df'),
      edit(ADULTS, "df.query('age >= @MIN_AGE').copy()"),
      edit('tidy(adults)', 'adults.pipe(tidy)'),
    ),
    change(
      'two slips of different kinds',
      edit("how='left'", "how='inner'", 'rows-lost df'),
      edit("(clean['days'] + 1)", "clean['days']", 'not-finite clean'),
    ),
    change(
      'two slips that both lose rows',
      edit('>= 10]', '>= 20]', 'rows-lost df'),
      edit('>= MIN_AGE', '>= MIN_AGE + 10', 'rows-lost adults'),
    ),
    change(
      'a slip among renamings',
      edit(`adults = ${ADULTS}`, "grown = df[df['age'] > MIN_AGE].copy()"),
      edit('tidy(adults)', 'tidy(grown)', 'rows-lost clean'),
    ),
    afterRestart('an inner join', edit("how='left'", "how='inner'", 'rows-lost df')),

    change(
      'a new cell that renames the wrong way',
      addBelow(CAP, "df = df.drop(columns='zip').assign(postcode=df['patient'])", 'column-lost df'),
    ),
    change(
      'a slip hidden in a split',
      edit('tidy(adults)', 'adults.copy()', 'rows-gained clean'),
      addBelow('= tidy(', 'clean = tidy(clean).iloc[1:].copy()', 'rows-lost clean'),
    ),
    change(
      'a new cell between a slip and its heirs',
      edit("how='left'", "how='inner'", 'rows-lost df'),
      addBelow(CAP, "df = df.assign(year=df['seen'].dt.year)"),
    ),
    change(
      'a slip above a rewritten grouping',
      edit("how='left'", "how='inner'", 'rows-lost df'),
      edit("aggfunc='mean', ", ''),
      edit("('patient', 'size')", "('patient', 'count')"),
    ),
    change(
      'gaps above a rewrite',
      edit(", 'former': 0.5", '', 'nulls-rose df'),
      edit('tidy(adults)', 'adults.pipe(tidy)'),
    ),
    change(
      'a type above a rewrite',
      edit(", dtype={'zip': str}", '', 'type-changed raw'),
      edit('tidy(adults)', 'adults.pipe(tidy)'),
    ),
    change(
      'a change through an alias',
      addBelow(CAP, 'alias = df\nalias.drop(index=alias.index[:3], inplace=True)', 'rows-lost df'),
    ),
    change(
      'a result of inplace kept',
      addBelow('mean_cost =', 'clean = clean.dropna(inplace=True)', 'type-changed clean'),
    ),
    change(
      'a filter that keeps nothing',
      addBelow('mean_cost =', "clean = clean[clean['age'] > 900]", 'rows-lost clean'),
    ),
    change(
      'a frame put in a dict',
      addBelow(
        'mean_cost =',
        "parts = {'all': clean}\nparts['all'].loc[parts['all']['age'] == 30, 'risk'] = np.nan",
        'nulls-rose clean',
      ),
    ),
    change(
      'a function taken out',
      edit(`adults = ${ADULTS}`, 'adults = grown_ups(df)'),
      addBelow('MIN_AGE = 18', "def grown_ups(frame):\n    return frame[frame['age'] >= MIN_AGE].copy()"),
    ),
    change(
      'a cell split in three',
      edit('tidy(adults)', 'adults.copy()'),
      addBelow('= tidy(', "clean = clean.dropna(subset=['cost'])"),
      addBelow('= tidy(', 'clean = tidy(clean)'),
    ),
    change(
      'a cell split under a new name',
      edit('clean = tidy(adults)', "priced = adults.dropna(subset=['cost'])"),
      addBelow('= tidy(', "clean = priced.drop_duplicates('patient').copy()"),
    ),
    change('a filter moved up a cell', edit(MERGE, `${MERGE}\n${NO_TESTS}`), edit(NO_TESTS, 'df = df.copy()')),
    change('merge as a function', edit('raw.merge(sites,', 'pd.merge(raw, sites,')),
    change('join for merge', edit(MERGE, "df = raw.join(sites.set_index('site'), on='site')")),
    change('a validated join', edit("how='left'", "how='left', validate='many_to_one'")),
    change('a comment', edit(MERGE, `# Georgetown has no region yet\n${MERGE}`)),
    change('query for a mask', edit(ADULTS, "df.query('age >= @MIN_AGE').copy()")),
    change('a negated mask', edit(ADULTS, "df.loc[~(df['age'] < MIN_AGE)].copy()")),
    change(
      'a named mask',
      edit(`adults = ${ADULTS}`, "is_adult = df['age'].ge(MIN_AGE)\nadults = df[is_adult].copy()"),
    ),
    change('notna for dropna', edit(TIDY, "frame[frame['cost'].notna()]")),
    change('clip for a masked write', edit(CAP, "df['cost'] = df['cost'].clip(upper=1500)")),
    change(
      'assign for a write in place',
      edit(PER_DAY, "clean = clean.assign(per_day=lambda d: d['cost'] / (d['days'] + 1))"),
    ),
    change('astype for to_numeric', edit(DOSE, "df['dose'].str.replace(',', '').astype('int64')")),
    change('dayfirst for a format', edit("format='%d/%m/%Y'", 'dayfirst=True')),
    change('a constant worked out', edit('MIN_AGE = 18', 'MIN_AGE = 2 * 9')),
    change('a renamed frame', edit('adults = df', 'grown = df'), edit('tidy(adults)', 'tidy(grown)')),
    change(
      'a function written out',
      remove('def tidy'),
      edit('tidy(adults)', "adults.dropna(subset=['cost']).drop_duplicates('patient').copy()"),
    ),
    change('a new cell with a new name', addBelow(CAP, "smokers = df[df['smoker'] == 'yes'][['patient', 'cost']]")),
    change('a new cell that only looks', addBelow(CAP, 'df.dropna().describe()')),
    change('a new cell that copies', addBelow(CAP, 'df = df.copy()')),
    change('a new cell that drops nothing', addBelow(CAP, 'df.drop_duplicates(inplace=True)')),
    change('a new cell with a passing column', addBelow(CAP, "df['spare'] = 1\ndel df['spare']")),
    change('two cells joined', edit(MERGE, `${MERGE}\n${NO_TESTS}`), remove(NO_TESTS)),
    change('a cell split in two', edit('tidy(adults)', 'adults.copy()'), addBelow('= tidy(', 'clean = tidy(clean)')),
    change(
      'a filter moved down a cell',
      edit(NO_TESTS, 'df = df.copy()'),
      edit("df['seen'] = pd", `${NO_TESTS}\ndf['seen'] = pd`),
    ),
    change(
      'many rewrites at once',
      edit('raw.merge(sites,', 'pd.merge(raw, sites,'),
      edit(ADULTS, "df.query('age >= @MIN_AGE').copy()"),
      edit('pct_change(1)', 'pct_change()'),
      edit("aggfunc='mean', ", ''),
    ),
    afterRestart('merge as a function', edit('raw.merge(sites,', 'pd.merge(raw, sites,')),
  ],
};
