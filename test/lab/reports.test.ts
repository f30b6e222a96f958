import { expect, test } from 'vitest';
import { useLab } from './lab.ts';

const lab = useLab();

test("a run's report is on the step, the turn and the cell, whoever asked for the run", async () => {
  const { cell, panel } = lab;
  await lab.open(
    { rate: 'rate = 0.5', show: 'print("rate", rate)', same: 'print(type(rate).__name__)' },
    { sayso: { rerun_dependents: true } },
  );
  await lab.pickMode('Auto');
  await lab.command('notebook:run-all-cells');
  await expect.poll(() => lab.output('same')).toBe('float');

  await lab.agent.edit('rate', 'rate = float("nan")', { run: true });
  for (const place of [panel.locator('.step'), panel.locator('.changed'), cell('rate')])
    await place.getByRole('list', { name: 'Warnings' }).getByText('nan').waitFor();
  await panel.getByRole('button', { name: '1 output changed, 1 the same', exact: true }).click();
  await expect
    .poll(() => panel.locator('.report-details :is(del, ins)').allInnerTexts())
    .toEqual(['rate 0.5\n', 'rate nan\n']);

  await cell('show').getByRole('button', { name: 'Output changed' }).click();
  await cell('show').getByText('rate 0.5').waitFor();
  await cell('show').getByText('rate nan').waitFor({ state: 'hidden' });

  await lab.type('rate', 'rate = 2.5');
  await lab.run('rate');
  await cell('rate').getByText('rate nan → 2.5').waitFor();
  await expect.poll(() => lab.output('show')).toBe('rate 2.5');
});
