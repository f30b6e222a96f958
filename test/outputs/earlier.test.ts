import { expect, test } from 'vitest';
import { inView, manyCells } from '../notebook/support.ts';
import { openOutputs, showing, startOtherHost } from './support.ts';

const tall = (title) =>
  showing({ 'application/vnd.vegalite.v5+json': { height: 2000, title, mark: 'bar', data: { values: [{}] } } });

test('a saved output uses what others loaded far above it, only after a click, and a run allows none of that', async () => {
  const { asked, address } = await startOtherHost();
  const { page, cell, frame, run, select, press } = await openOutputs(
    {
      top: 'pass',
      setUp: showing(
        {
          'text/html':
            '<style>.loud { font-weight: 900 }</style><script>function greet(n) { return "hello " + n }</script>',
        },
        { 'application/javascript': 'require.config({ paths: { twice: "https://cdn.invalid/twice" } })' },
        { 'application/javascript': `fetch("${address}/acted")` },
      ),
      ...manyCells(60),
      first: tall('First'),
      second: tall('Second'),
      saved: showing(
        { 'text/html': '<p id="place" class="loud"></p>' },
        {
          'application/javascript':
            'require(["twice"], (f) => { document.getElementById("place").append(greet(f(2))) })',
        },
      ),
      live: 'from IPython.display import Javascript\nJavascript("element.append(greet(1), ` $x$`); MathJax.typeset()")',
    },
    { height: 900 },
  );
  await page.route('https://cdn.invalid/twice.js', (route) => route.fulfill({ body: 'define(() => (n) => 2 * n)' }));
  expect(await page.locator('iframe').count()).toBe(0);
  // The jump holds while the frames there get their heights.
  await select('top');
  await press('End');
  await frame('second').getByText('Second').waitFor();
  await expect.poll(() => page.locator('.nb-frame[aria-busy=true]').count()).toBe(0);
  await expect.poll(() => inView(cell('live'))).toBe(true);
  await cell('setUp').waitFor({ state: 'detached' });
  await cell('saved').getByRole('button', { name: 'Show interactive output' }).click();
  expect(
    await frame('saved')
      .getByText('hello 4')
      .evaluate((it) => getComputedStyle(it).fontWeight),
  ).toBe('900');

  await run('live');
  await frame('live').getByText('greet is not defined').waitFor();
  await cell('live').getByRole('button', { name: 'Load saved scripts' }).click();
  await frame('live').getByText('hello 1').waitFor();
  await frame('live').locator('mjx-container').waitFor();
  expect(asked).toEqual([]);
});

test('itables draws, and Panel follows Python, also after a reload that plays nothing back to it', async () => {
  const { page, cell, frame, run } = await openOutputs({
    init: 'import itables, pandas as pd, panel as pn\nitables.init_notebook_mode()',
    table: 'pd.DataFrame({"n": range(30)})',
    extension: 'pn.extension(inline=True)',
    panel: `seen = []
text, button = pn.widgets.TextInput(), pn.widgets.Button(name="Clear")
button.on_click(lambda _: setattr(text, "value", "cleared"))
text.param.watch(lambda change: seen.append(change.new), "value")
pn.Column(text, button, pn.pane.Str(pn.bind(str.upper, text)))`,
    check: 'print("seen", *seen)',
  });
  await page.route(/^https:/, (route) => route.abort());
  await run('init', 'table', 'extension', 'panel');
  await frame('table').getByText('Showing 1 to 10 of 30').waitFor();
  await frame('panel').getByRole('button', { name: 'Clear' }).click();
  await frame('panel').getByText('CLEARED', { exact: true }).waitFor();
  await frame('panel').getByRole('textbox').fill('typed');
  await page.keyboard.press('Enter');
  await frame('panel').getByText('TYPED', { exact: true }).waitFor();

  await page.reload();
  await frame('panel').getByText('TYPED', { exact: true }).waitFor();
  expect(await frame('panel').getByRole('textbox').inputValue()).toBe('typed');
  await run('check');
  expect(await cell('check').locator('.nb-outputs').innerText()).toBe('seen cleared typed');
  expect(await cell('init').locator('[data-drawing=failed]').count()).toBe(0);
});
