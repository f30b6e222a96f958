import { type Analysis, addBelow, change, edit, showsAt } from './case.ts';

export const publicNotebooks: readonly Analysis[] = [
  {
    name: 'guipsamora_Exercise_with_solutions.ipynb',
    cases: [
      change(
        'a frame less its first row',
        edit('(data=raw_data)', '(data=raw_data).drop(index=1)', 'rows-lost army', 'output'),
      ),
      change(
        'counts as floats',
        edit('(data=raw_data)', "(data=raw_data).astype({'deaths': float})", 'type-changed army'),
      ),
      change('a slice off by one', edit('iloc[2:7,', 'iloc[3:7,', 'output')),
      change('another threshold', edit('> 50]', '> 52]', 'output')),
      change('and for or', edit('500) |', '500) &', 'output')),
      change('a misspelt label', edit('"Maine", "Alaska"', '"Main", "Alaska"', 'new-error KeyError')),
      change(
        'a new cell that drops a column in place',
        addBelow('set_index', "army.drop(columns='readiness', inplace=True)", 'column-lost army'),
      ),
      change(
        'a new cell that folds two regiments',
        addBelow(
          'set_index',
          "army['regiment'] = army['regiment'].replace('Scouts', 'Dragoons')",
          'category-lost army',
        ),
      ),

      change('from_dict', edit('DataFrame(data=raw_data)', 'DataFrame.from_dict(raw_data)')),
      change(
        'rebinding for inplace',
        edit("army.set_index('origin', inplace=True)", "army = army.set_index('origin')"),
      ),
      change('brackets for an attribute', edit('army.veterans', "army['veterans']")),
      change('head for a slice', edit('iloc[:4, :]', 'head(4)')),
      change('query for a mask', edit('army[army["deaths"] > 50]', "army.query('deaths > 50')")),
      change('a threshold that selects the same', edit('> 50]', '>= 51]')),
    ],
  },
  {
    name: 'amueller_04.Training_and_Testing_Data.ipynb',
    cases: [
      change(
        'a first sample left out',
        edit('iris.data, iris.target', 'iris.data[1:], iris.target[1:]', 'rows-lost X', 'rows-lost y'),
      ),
      change(
        'measures cut to whole numbers',
        edit('iris.data,', 'iris.data.astype(int),', 'type-changed X'),
        showsAt('np.where(pred_y ==', 'rows-lost correct_idx'),
        showsAt('np.where(pred_y !=', 'rows-gained incorrect_idx'),
      ),
      change(
        'a share of the wrong total',
        edit('np.sum(pred_y == test_y) / float(len(test_y))', 'np.sum(pred_y == test_y) / float(len(y))', 'output'),
      ),
      change('the wrong feature in a figure', edit('test_X[idx, 1]', 'test_X[idx, 0]', 'output')),

      change('keys for attributes', edit('iris.data, iris.target', "iris['data'], iris['target']")),
      change('a default written out', edit('KNeighborsClassifier()', 'KNeighborsClassifier(n_neighbors=5)')),
      change('flatnonzero for where', edit('np.where(pred_y != test_y)[0]', 'np.flatnonzero(pred_y != test_y)')),
      change(
        'an f-string in a figure',
        edit('"Class %s" % str(iris.target_names[n])', 'f"Class {iris.target_names[n]}"'),
      ),
    ],
  },
  {
    name: 'kyubyong_13_Statistics_solutions.ipynb',
    cases: [
      change('the wrong axis', edit('np.amin(x, 1))', 'np.amin(x, 0))', 'output')),
      change('weights off by one', edit('np.arange(1, 6)', 'np.arange(0, 5)', 'changed weights', 'output')),
      change('a sample deviation', edit('np.std(x)', 'np.std(x, ddof=1)', 'new-error AssertionError')),
      change('a missing value', edit('[0.2, 6.4,', '[0.2, np.nan,', 'nulls-rose x')),

      change('a method for a function', edit('np.amin(x, 1))', 'x.min(axis=1))')),
      change('a quantile for a percentile', edit('np.percentile(x, 75, 1)', 'np.quantile(x, 0.75, axis=1)')),
      change('a percentile for a median', edit('np.median(x)', 'np.percentile(x, 50)')),
      change('a tuple for a list', edit('[0.2, 6.4, 3.0, 1.6]', '(0.2, 6.4, 3.0, 1.6)')),
      change('a range moved', edit('np.arange(1, 6)', 'np.arange(5) + 1')),
    ],
  },
  {
    name: 'statsmodels_pca_fertility_factors.ipynb',
    cases: [
      change('a last year left out', edit('range(1960, 2012)', 'range(1960, 2011)', 'column-lost dta')),
      change('a first country left out', edit('dta = dta.dropna()', 'dta = dta.dropna().iloc[1:]', 'rows-lost dta')),

      change('a mask for dropna', edit('dta.dropna()', 'dta[dta.notna().all(axis=1)]')),
    ],
  },
];
