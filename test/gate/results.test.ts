import { expect, test } from 'vitest';
import { openGate } from '../support/gate.ts';

const plot = (values) => `plt.figure(figsize=(1, 1)); plt.plot(${values}); plt.show()`;
const shown = (data) => ({ source: 'pass', outputs: [{ output_type: 'display_data', data, metadata: {} }] });

test('a run sends each output once, and changed plots first', async () => {
  const tables = Array.from({ length: 11 }, (_, index) => [`table${index}`, `print("row ${index}\\n" * 100, n > 0)`]);
  const world = await openGate({
    setup: 'import matplotlib.pyplot as plt',
    n: 'n = 1\nprint("long " * 50)',
    ...Object.fromEntries(tables),
    steady: plot('[0, n > 0]'),
    two: `${plot('[n > 0, 0]')}\n${plot('[0, n, 1]')}`,
    score: 'print("score", n)',
  });
  await world.run({ cells: 'all' }).run.done;
  const { session, guard, call } = world.agent('auto');
  const send = (tool, input) => world.gate.call(session, `jupyter_${tool}`, input);
  const setTo = (from, to) =>
    send('update_cell', { ...guard('n'), edits: [{ find: `n = ${from}`, replace: `n = ${to}` }], run: true });

  const { payload, images } = await setTo(1, 2);
  expect(JSON.stringify(payload).length).toBeLessThan(2000);
  expect(payload.cell.outputs).toBeUndefined();
  expect(payload.results).toHaveLength(15);
  expect(payload.results[0].outputSummary).toContain('long long');
  expect(payload.results[1]).toEqual({ cellId: 'table0', status: 'ok', executionCount: 18, same: true });
  expect(payload.results.at(-1).outputSummary).toBe('score 2\n');
  expect([payload.imageCellIds, images.length]).toEqual([['two'], 1]);

  const again = await setTo(2, -1);
  expect(again.payload.results[0]).toMatchObject({ same: true, outputSummary: undefined });
  expect(again.payload.leftOut).toContain('some output');
  expect((await call('wait')).results[0].outputSummary).toContain('long long');

  await call('update_cell', { ...guard('two'), edits: [{ find: '[0, n, 1]', replace: '[5, n, 1]' }] });
  const named = await send('run_cells', { cellIds: ['steady', 'two'] });
  expect(named.payload.imageCellIds).toEqual(['two', 'steady', 'two']);
  expect(named.images[0].data).toBe(world.notebook.document.get('two').outputs[1].data['image/png']);
  expect((await send('run_cells', { cellIds: ['steady'] })).images).toEqual([]);
});

test('with no page a chart is a line of text, and a styled table is its cells', async () => {
  const world = await openGate({
    data: 'import pandas as pd\ndf = pd.DataFrame({"age": [1, 2, 3], "visits": [4.5, 5, 6], "sex": list("FMF")})',
    plotly: 'import plotly.express as px\npx.scatter(df, x="age", y="visits", color="sex", title="By age")',
    altair: 'import altair as alt\nalt.Chart(df, title="By sex").mark_bar().encode(x="sex", y="sum(visits)")',
    styled: 'df.style.highlight_max().format(precision=1).set_caption("All")',
  });
  world.page.leave(true);
  const { results, imageCellIds } = await world.agent('auto').call('run_cells', { startIndex: 1 });
  expect(results.slice(1).map(({ outputSummary }) => outputSummary)).toEqual([
    '[Plotly chart: scatter; title: By age; x: age; y: visits; legend: sex; 3 points]',
    '[Vega chart: bar; title: By sex; x: sex; y: sum(visits); 3 points]',
    'All\n\n   age  visits  sex\n0  1    4.5     F\n1  2    5.0     M\n2  3    6.0     F',
  ]);
  expect(imageCellIds).toBeUndefined();
});

test('an odd chart or odd HTML is still read', async () => {
  const world = await openGate({
    a: shown({ 'application/vnd.plotly.v1+json': { data: [7, { type: [], x: { bdata: 5 } }], layout: 'none' } }),
    b: shown({ 'application/vnd.vegalite.v5+json': null }),
    c: shown({ 'text/html': '<table><tr><td colspan=999999999 rowspan="99999999">wide</td></tr></table>' }),
    d: shown({ 'text/html': `top${'<div>'.repeat(20_000)}` }),
    e: shown({ 'text/html': '<script>never closed' }),
  });
  world.page.leave(true);
  const { cells } = await world.agent().call('get_cells', { includeOutputs: true });
  expect(cells.map(({ outputs }) => outputs[0].text.slice(0, 30))).toEqual([
    '[Plotly chart: scatter]',
    '[Vega chart: empty]',
    'wide',
    expect.stringMatching(/^top/),
    '[HTML with no text]',
  ]);
});
