import { randomUUID } from 'node:crypto';
import { BOOK } from '../harness/notebooks.ts';
import { freePort, launch, untilListening } from '../harness/processes.ts';
import type { Stage } from '../harness/stage.ts';
import { PYTHON } from './environments.ts';
import { savedOutput } from './saved-output.ts';
import type { NotebookApp } from './subject.ts';

const NEWS_SETTINGS = '.jupyter/lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings';

/** With its defaults, but for news, update checks and the extension store, which all reach for the internet. */
export async function startJupyterLab(stage: Stage, python: string): Promise<{ origin: string; token: string }> {
  const [port, token] = [await freePort(), randomUUID()];
  stage.write(NEWS_SETTINGS, JSON.stringify({ fetchNews: 'false', checkForUpdates: false }), stage.home);
  const flags = [
    ...['--no-browser', '--allow-root', '--ip=127.0.0.1', `--port=${port}`],
    '--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate',
    '--LabApp.extension_manager=readonly',
  ];
  await untilListening(launch(stage, [python, '-m', 'jupyterlab', ...flags], { JUPYTER_TOKEN: token }), port);
  return { origin: `http://127.0.0.1:${port}`, token };
}

export const jupyterLab: NotebookApp = {
  name: 'JupyterLab',
  editor: '.jp-Cell .cm-content[contenteditable=true]',
  output: '.jp-Cell-outputArea',
  idle: '.jp-Notebook-ExecutionIndicator[data-status="idle"]',
  async serve(stage) {
    const { origin, token } = await startJupyterLab(stage, PYTHON);
    return `${origin}/lab/tree/${BOOK}?token=${token}`;
  },
  async showLastCell(page, length) {
    // It goes on making editors whenever it is idle, which would count against what is timed next.
    await page
      .locator(this.editor)
      .nth(length - 1)
      .waitFor({ state: 'attached' });
    await page.locator('.jp-WindowedPanel-outer').evaluate((list) => list.scrollTo(0, list.scrollHeight));
  },
  async runAll(page) {
    await page.locator('.lm-MenuBar-item', { hasText: /^Run$/ }).click();
    await page.locator('.lm-Menu [data-command="runmenu:run-all"]').click();
  },
  keptOutput: savedOutput,
};
