import { expect, test } from 'vitest';
import { cardOf } from '../support/browser.ts';
import { useLab } from './lab.ts';

const lab = useLab();
const states = async () => (await lab.agent.call('get_cells')).cells.map(({ state }) => state).join(' ');

test("Undo brings back the outputs and values of the person's own runs, from its button and from Keep this?", async () => {
  const { agent, panel } = lab;
  await lab.open({
    load: 'rows = [{"site": site} for site in "ABCD" * 4]',
    grow: 'rows.append({"site": "E"})',
    show: 'print(len(rows))',
    look: 'len(rows)',
  });
  await lab.pickMode('Auto');
  await lab.command('notebook:run-all-cells');
  const expectRows = async (count) => {
    await expect.poll(() => lab.output('show')).toBe(count);
    await expect.poll(states).toBe('fresh fresh fresh fresh');
  };
  await expectRows('17');
  const rerunning = panel.getByRole('checkbox', { name: 'Re-run dependent cells' });
  await rerunning.check();
  await panel.getByRole('switch', { name: 'Stop me if data is lost' }).click();

  const editing = agent.edit('load', 'rows = [{"site": site} for site in "ABCD" * 3]', { run: true });
  await cardOf(panel).getByText('16 → 12').waitFor();
  await cardOf(panel).getByRole('button', { name: 'Undo', exact: true }).click();
  expect(await editing).toMatchObject({ status: 'denied', undone: true });
  await expectRows('17');
  await panel.getByRole('button', { name: 'Redo this step' }).click();
  await expectRows('13');
  await panel.getByRole('button', { name: 'Undo this step' }).click();
  await expectRows('17');

  // JupyterLab's own run makes nothing again first.
  await rerunning.uncheck();
  await lab.type('look', 'len(rows) + 100');
  await lab.run('look');
  await expect.poll(() => lab.output('look')).toContain('117');
  await expectRows('17');
});
