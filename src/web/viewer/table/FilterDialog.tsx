import { type ReactNode, useId, useState } from 'react';
import { clauseOf, testsFor } from '../../../core/tables/clauses.ts';
import { type ColumnKind, type Filter, LONGEST_CELL } from '../../../core/tables/table.ts';
import { inDigits } from '../../../core/text.ts';
import { Visible } from '../../../ui/code/index.ts';
import { Button, Dialog, useSubmit } from '../../../ui/controls/index.ts';
import { Histogram, wordDistinct } from './Summary.tsx';
import { toggled, useTable, withFilter } from './state.ts';
import { useSummary } from './use-summary.ts';
import { share, TEST_NAMES } from './wording.ts';

const PLACEHOLDERS: Partial<Record<ColumnKind, string>> = {
  date: 'YYYY-MM-DD',
  time: 'YYYY-MM-DD',
  duration: 'such as 90 min',
};

interface FilterDialogProps {
  readonly column: string;
  /** The one to change. */
  readonly filter?: Filter;
  onClose(): void;
}

export function FilterDialog({ column: key, filter, onClose }: FilterDialogProps): ReactNode {
  const { page, state, change } = useTable();
  // A column that is out of sight has its kind checked by the server.
  const kind = [...page.index, ...page.columns].find((column) => column.key === key)?.kind;
  const tests = kind ? testsFor(kind) : [filter?.test ?? 'missing'];
  const [test, setTest] = useState(filter?.test ?? (tests[0] as Filter['test']));
  const takesSeveral = (each: string) => each === 'is' || each === 'is-not';
  const startsTicked =
    filter && takesSeveral(filter.test) && (filter.values.length > 1 || kind === 'text' || kind === 'truth');
  const [ticked, setTicked] = useState(startsTicked ? filter.values : []);
  const [typed, setTyped] = useState([...(startsTicked ? [] : (filter?.values ?? [])), '', ''].slice(0, 2));
  const summary = useSummary(key, true, { filters: state.filters.filter((other) => other !== filter) });
  const fields = test === 'between' ? ['From', 'To'] : test === 'missing' || test === 'present' ? [] : ['Value'];

  const { submit, problem } = useSubmit(async () => {
    const given = typed.slice(0, fields.length);
    const values = [...(takesSeveral(test) ? ticked : []), ...given.filter(Boolean)];
    if (fields.length > 0 && values.length === 0) throw new Error('Give a value.');
    // With one of its ends left open, a range is a comparison.
    const made = {
      column: key,
      test: test === 'between' && values.length === 1 ? (given[0] ? '>=' : '<=') : test,
      values,
    } as const;
    if (kind) clauseOf(made, { key, kind });
    change({ filters: withFilter(state.filters, made, filter) });
  }, onClose);
  const form = useId();
  const counts = new Map(summary?.top);
  const offered = [...new Set([...counts.keys(), ...(startsTicked ? filter.values : [])])].filter(
    (value) => [...value].length < LONGEST_CELL,
  );
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" type="submit" form={form}>
        Filter
      </Button>
    </>
  );
  return (
    <Dialog title={<Visible text={`Filter by ${key}`} />} actions={actions} onClose={onClose}>
      <form id={form} className="table-filter-form" onSubmit={submit}>
        <div className="inline-form">
          <select
            className="field"
            aria-label="Test"
            value={test}
            onChange={({ target }) => setTest(target.value as Filter['test'])}
          >
            {tests.map((each) => (
              <option key={each} value={each}>
                {TEST_NAMES[each]}
              </option>
            ))}
          </select>
          {fields.map((label, at) => (
            <input
              key={label}
              autoFocus={at === 0}
              className="field"
              aria-label={label}
              placeholder={(kind && PLACEHOLDERS[kind]) ?? label}
              spellCheck={false}
              value={typed[at]}
              onChange={({ target }) => setTyped(typed.with(at, target.value))}
            />
          ))}
        </div>
        {summary?.bins && <Histogram bins={summary.bins} />}
        {summary?.range && (
          <p className="table-range small-print">
            <span>{summary.range[0]}</span>
            <span>{summary.range[1]}</span>
          </p>
        )}
        {takesSeveral(test) && offered.length > 0 && (
          <fieldset aria-label="The commonest values">
            {offered.map((value) => (
              <label key={value} className="row">
                <input
                  type="checkbox"
                  checked={ticked.includes(value)}
                  onChange={() => setTicked(toggled(ticked, value))}
                />
                <span className="table-choice truncate">
                  <Visible text={value || '“”'} />
                </span>
                <span className="small-print">
                  {counts.has(value) && share(counts.get(value) ?? 0, summary?.counted ?? 1)}
                </span>
              </label>
            ))}
          </fieldset>
        )}
        <p className="small-print">
          {summary &&
            [summary.top && wordDistinct(summary), `${inDigits(summary.missing)} of ${inDigits(summary.rows)} missing`]
              .filter(Boolean)
              .join(' · ')}
        </p>
        {problem}
      </form>
    </Dialog>
  );
}
