import { test } from 'vitest';
import { CELLS, OTHER_CELLS, play, sequences } from '../support/secrecy.ts';
import { browserAgent } from '../support/webmcp.ts';
import { useLab, whenReady } from './lab.ts';

const lab = useLab();

/** Gives JupyterLab's own commands. A restart is a reload of the page, which the kernels outlast. */
function personIn(paths) {
  const { page } = lab;
  const select = (index) =>
    page.evaluate((index) => {
      const { content } = window.jupyterapp.shell.currentWidget;
      content.deselectAll();
      content.activeCellIndex = index;
      return content.scrollToItem(index).then(() => content.activeCell.ready);
    }, index);
  const onCell = (command) => async (index) => {
    await select(index);
    await lab.command(`notebook:${command}`);
  };
  const show = async (path) => {
    await lab.command('docmanager:open', { path });
    await page.locator('.jp-mod-current.lm-TabBar-tab', { hasText: path }).waitFor();
    await page.waitForFunction((path) => window.jupyterapp.shell.currentWidget?.context?.path === path, path);
    await lab.kernelIsThere();
  };

  const person = {
    paths,
    path: paths[0],
    call: (tool, input) => lab.agent.call(tool, input),
    cells: () => page.evaluate(() => window.jupyterapp.shell.currentWidget.model.toJSON().cells),
    async type(index, source) {
      await select(index);
      await page.evaluate((source) => {
        const { editor } = window.jupyterapp.shell.currentWidget.content.activeCell;
        editor.editor.dispatch({ changes: { from: 0, to: editor.doc.length, insert: source } });
      }, source);
    },
    async split(index, line) {
      await select(index);
      await page.evaluate((line) => {
        window.jupyterapp.shell.currentWidget.content.activeCell.editor.setCursorPosition({ line, column: 0 });
      }, line);
      await lab.command('notebook:split-cell-at-cursor');
    },
    merge: onCell('merge-cell-below'),
    cut: onCell('cut-cell'),
    copy: onCell('copy-cell'),
    paste: onCell('paste-cell-below'),
    remove: onCell('delete-cell'),
    run: onCell('run-cell'),
    undo: onCell('undo-cell-action'),
    redo: onCell('redo-cell-action'),
    /** The browser's agent learns from its next reads what is selected. */
    async ask(index) {
      await select(index);
      await page.evaluate(() => {
        const { editor } = window.jupyterapp.shell.currentWidget.content.activeCell;
        editor.editor.dispatch({ selection: { anchor: 0, head: editor.doc.length } });
      });
    },
    async switchNotebook() {
      person.path = paths.find((path) => path !== person.path);
      await show(person.path);
    },
    keepsKernel: true,
    restartKernel: () =>
      page.evaluate(() => window.jupyterapp.shell.currentWidget.sessionContext.restartKernel().then(() => {})),
    async restart() {
      for (const notebookPath of paths) await person.call('save_notebook', { notebookPath });
      await page.goto(lab.urlOf('lab?reset'));
      await whenReady(page);
      lab.agent = await browserAgent(page);
      await lab.pickMode('Auto');
      for (const path of [...paths, person.path]) await show(path);
    },
  };
  return person;
}

test.for(sequences(2, 14).map((steps) => ({ steps })))(
  'whatever the person does with a hidden cell, its text is in no tool result (%#)',
  async ({ steps }) => {
    await lab.pickMode('Auto');
    const second = await lab.open(OTHER_CELLS);
    await play(steps, personIn([await lab.open(CELLS), second]));
  },
);
