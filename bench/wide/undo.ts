import { PYTHON } from '../../checks/python.ts';
import { FIRST_SOURCE } from '../harness/notebooks.ts';
import { openWorkplace, update } from '../harness/sayso.ts';
import { verify } from '../harness/stage.ts';
import { atTwoSizes, repeat } from './benchmark.ts';

/** Four columns of 8 bytes. */
const ROWS_PER_MEGABYTE = 31_250;

export const undo = atTwoSizes('undo', 'A step that made a frame', [1, 100, 'MB'], async (stage, megabytes) => {
  const source = (value: number) =>
    `frame = pd.DataFrame(np.full((${megabytes * ROWS_PER_MEGABYTE}, 4), ${value}.0), columns=list("abcd"))`;
  const sources = [FIRST_SOURCE, 'import numpy as np, pandas as pd', source(1), 'print("mean", frame.a.mean())'];
  const cells = sources.map((each) => ({ source: each }));
  const { tab, agent } = await openWorkplace(stage, cells, { python: PYTHON, mode: 'auto' });
  await agent.call('jupyter_run_cells', { cellIds: ['c1', 'c2', 'c3'] });
  await agent.call('jupyter_update_cell', { ...update('c2', source(1), source(2)), run: true });
  await tab.page.locator('.session-row > button:first-child').first().click();

  // The other button is enabled once the kernel has the values back.
  const press = async (verb: string, other: string): Promise<void> => {
    const click = () => tab.page.getByRole('button', { name: `${verb} this step` }).click();
    const selector = `.step:has([aria-label="${other} this step"]:enabled)`;
    stage.record(verb, await tab.timeInput(click, { selector, text: 'frame', mayBeBelow: true }));
  };
  await repeat(5, async () => {
    await press('Undo', 'Redo');
    await press('Redo', 'Undo');
  });
  await press('Undo', 'Redo');
  const ran = JSON.stringify(await agent.call('jupyter_run_cells', { cellIds: ['c3'] }));
  verify(ran.includes('mean 1.0') && !ran.includes('"cellId":"c2"'), 'The earlier frame was not back in the kernel.');
});
