// What an agent can count on, whether it works in Sayso's own page or in JupyterLab.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { labPython } from '../../scripts/tools.js';
import { TOOLS } from '../../src/core/tools/index.ts';
import { expectMalformedInputsRefused } from '../outside/malformed.ts';
import { bannerOf, cardOf, cellOf, openPage } from '../support/browser.ts';
import { notebookText, savedCells } from '../support/folder.ts';
import { expectRedOnWhite } from '../support/pictures.ts';
import { startSayso } from '../support/sayso.ts';
import { browserAgent } from '../support/webmcp.ts';
import { write } from './jupyter.ts';
import { answer, KERNELSPEC, useLab } from './lab.ts';

const RERUNS = { ...KERNELSPEC, sayso: { rerun_dependents: true } };
const access = (level, source) => ({ source, metadata: { jupyterlite_webmcp: { access: level } } });

function useSayso() {
  return async (cells, mode) => {
    const path = 'notebook.ipynb';
    const { url, folder } = await startSayso({
      files: { [path]: notebookText(cells, RERUNS) },
      open: path,
      kernel: labPython,
      args: ['--mode', mode],
    });
    const page = await openPage(url, { webMcp: true });
    await cellOf(page, Object.keys(cells)[0]).waitFor();
    const type = async (cellId, text) => {
      await cellOf(page, cellId).locator('.cm-content').click();
      await page.keyboard.press('Control+a');
      await page.keyboard.insertText(text);
    };
    const showSession = () =>
      page
        .getByRole('button', { name: /Browser agent/ })
        .first()
        .click();
    return { page, folder, path, type, showSession, agent: await browserAgent(page) };
  };
}

function useJupyterLab() {
  const lab = useLab();
  return async (cells, mode) => {
    await lab.pickMode({ manual: 'Manual', ask: 'Ask to run', auto: 'Auto', plan: 'Plan' }[mode]);
    return { ...lab, showSession: () => lab.command('sayso:show-agent-panel'), path: await lab.open(cells, RERUNS) };
  };
}

const sourcesOf = async (agent) => (await agent.call('get_cells')).cells.map(({ source }) => source);

describe.each([
  ["Sayso's page", useSayso],
  ['JupyterLab', useJupyterLab],
])('in %s', (_, useHost) => {
  const open = useHost();

  test('the tools are the same, read the notebook as it is, and refuse what is malformed or missing', async () => {
    const printed = { outputs: [{ output_type: 'stream', name: 'stdout', text: ['1\n', '2\n'] }], execution_count: 3 };
    const { agent, path } = await open(
      { a: { source: 'x = 1', ...printed }, b: { cell_type: 'markdown', source: '# Title' } },
      'auto',
    );
    const { tools } = await agent.client.listTools();
    expect(tools.map(({ name }) => name).sort()).toEqual(TOOLS.map(({ name }) => name).sort());
    expect(await agent.call('get_context')).toMatchObject({
      workspace: { openDocuments: [path] },
      notebook: { path, cellCount: 2 },
      kernel: { language: 'python' },
    });
    expect((await agent.call('get_cells', { includeOutputs: true })).cells).toMatchObject([
      { id: 'a', type: 'code', name: 'x', state: 'unrun', executionCount: 3, outputs: [{ text: '1\n2\n' }] },
      { id: 'b', type: 'markdown', name: 'Title' },
    ]);
    const selection = { start: { line: 0, column: 4 }, end: { line: 0, column: 5 } };
    await agent.call('focus_cell', { cellId: 'a', selection });
    await expect
      .poll(async () => (await agent.call('get_context')).focus)
      .toMatchObject({ activeCellId: 'a', textSelection: { text: '1' } });

    await expectMalformedInputsRefused(agent, []);
    const errorOf = async (tool, input) => (await agent.call(tool, input)).error;
    expect(await errorOf('get_cells', { cellIds: ['z'] })).toBe('CELL_NOT_FOUND');
    expect(await errorOf('get_cells', { notebookPath: 'missing.ipynb' })).toBe('NOTEBOOK_NOT_FOUND');
    for (const path of ['../out.ipynb', 'in/../../out.ipynb', '/out.ipynb'])
      expect(await errorOf('open_notebook', { path })).toBe('INVALID_PATH');
  });

  test('every kind of change lands, is saved, and is undone by Restore', async () => {
    const printed = { outputs: [{ output_type: 'stream', name: 'stdout', text: 'kept' }], execution_count: 1 };
    const cells = { a: 'a = "😀"', b: { source: '# b', ...printed, metadata: { tags: ['t'] } }, c: '# c', d: '# d' };
    const { agent, page, folder, path, showSession } = await open(cells, 'auto');
    const saved = async () => {
      expect(await agent.call('save_notebook')).toMatchObject({ saved: true, dirty: false });
      return savedCells(folder, path);
    };
    await agent.edit('a', 'a = "😁"');
    const { cell } = await agent.call('insert_cell', {
      source: '# top',
      cellType: 'markdown',
      referenceCellId: 'a',
      position: 'above',
    });
    await agent.call('apply_changes', {
      changes: [
        { type: 'delete', cellId: 'b', expectedSourceHash: (await agent.read('b')).sourceHash },
        { type: 'move', cellId: 'a', referenceCellId: 'c' },
        { type: 'move', cellId: 'd', referenceCellId: 'c', position: 'above' },
      ],
    });
    await agent.call('fold_cell', { cellId: 'c' });
    expect(await saved()).toMatchObject([
      { id: cell.id, cell_type: 'markdown', source: '# top' },
      { id: 'd' },
      { id: 'c', metadata: { jupyter: { source_hidden: true } } },
      { id: 'a', source: 'a = "😁"' },
    ]);

    await showSession();
    await page.getByRole('group', { name: 'Changed cells' }).last().getByRole('button', { name: 'Restore' }).click();
    await expect.poll(() => sourcesOf(agent)).toEqual(['a = "😀"', '# b', '# c', '# d']);
    const [, b, c] = await saved();
    expect(b).toMatchObject({ id: 'b', text: 'kept', metadata: { tags: ['t'] } });
    expect(c.metadata.jupyter?.source_hidden).toBeUndefined();
  });

  test("the person's unsaved typing is read, is told of, and wins; a denial changes nothing", async () => {
    const { agent, page, type } = await open({ a: 'x = 1' }, 'manual');
    const { sourceHash } = await agent.read('a');
    await type('a', 'x = 2');
    expect(
      await agent.call('update_cell', { cellId: 'a', expectedSourceHash: sourceHash, source: 'x = 3' }),
    ).toMatchObject({
      error: 'STALE_CELL',
      currentSourcePreview: 'x = 2',
      notices: expect.arrayContaining([expect.stringContaining('The person edited x')]),
    });

    const denied = agent.edit('a', 'x = 3');
    await answer(bannerOf(page), 'Deny', 'Keep it');
    expect(await denied).toMatchObject({ code: 'PROPOSAL_DENIED', cellId: 'a', reason: 'Keep it' });
    const accepted = agent.call('insert_cell', { source: 'y = x' });
    await answer(cardOf(page), 'Add');
    expect(await accepted).toMatchObject({ status: 'accepted' });
    expect(await sourcesOf(agent)).toEqual(['x = 2', 'y = x']);
  });

  test('a run takes along what it needs and what depends on it, and reports errors, plots and variables', async () => {
    const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="4000" height="2000"><rect width="9" height="9"/></svg>';
    const plot = `display({'image/svg+xml': '${svg}'}, raw=True)`;
    const { agent } = await open(
      { a: 'xs = [1]', b: 'xs.append(2)', c: 'print(sum(xs))', d: '1 / 0', e: plot, f: 'import time\ntime.sleep(600)' },
      'auto',
    );
    const ran = ({ results }) =>
      results.map(({ cellId, outputSummary }) => [cellId, outputSummary?.trim()].filter(Boolean).join(' '));
    expect(ran(await agent.call('run_cells', { cellIds: ['c'] }))).toEqual(['a', 'b', 'c 3']);
    expect(ran(await agent.edit('a', 'xs = [10]', { run: true }))).toEqual(['a', 'b', 'c 12']);
    expect((await agent.call('get_variables')).variables).toMatchObject([{ name: 'xs', type: 'list', length: 2 }]);
    expect(await agent.call('run_cells', { cellIds: ['d'] })).toMatchObject({
      status: 'error',
      results: [{ ename: 'ZeroDivisionError' }],
    });
    const { content } = await agent.client.callTool({ name: 'jupyter_run_cells', arguments: { cellIds: ['e'] } });
    expect(content[1].mimeType).toBe('image/png');
    expect(Buffer.from(content[1].data, 'base64').readUInt32BE(16)).toBe(1568);

    expect(await agent.call('run_cells', { cellIds: ['f'], waitSeconds: 0 })).toMatchObject({ status: 'running' });
    await agent.call('kernel_action', { action: 'restart' });
    expect(await agent.call('wait')).toMatchObject({ status: 'aborted' });
    expect(await agent.read('c')).toMatchObject({ state: 'unrun' });
    expect(ran(await agent.call('run_cells', { cellIds: ['c'] }))).toEqual(['a', 'b', 'c 12']);
  });

  test('evaluated code leaves no trace, a chart is a picture, and restart and run all is one call', async () => {
    const { agent } = await open({ a: 'xs = [1]\nn = 2', b: 'print(sum(xs) + n)' }, 'auto');
    const evaluate = (source) => agent.call('evaluate', { source });
    await agent.call('run_cells', { startIndex: 0 });
    await agent.call('save_notebook');
    expect(await evaluate('xs.append(5)\nn = m = 9\nprint(xs)\nn')).toMatchObject({
      status: 'ok',
      outputs: [{ text: '[1, 5]\n' }, { text: '9' }],
      notebook: { dirty: false, cellCount: 2 },
    });
    expect(await evaluate('m')).toMatchObject({ status: 'error', outputs: [{ ename: 'NameError' }] });
    expect(await evaluate('xs, n')).toMatchObject({ outputs: [{ text: '([1], 2)' }], results: [{ cellId: 'a' }] });
    expect((await evaluate('input()')).status).not.toBe('ok');

    const charts = {
      'application/vnd.plotly.v1+json': { data: [{ type: 'bar', y: [1], marker: { color: '#f00' } }] },
      'application/vnd.vegalite.v5+json': {
        data: { values: [{ n: 1 }] },
        mark: { type: 'bar', color: '#f00' },
        encoding: { y: { field: 'n', type: 'quantitative' } },
      },
    };
    const source = `for chart in ${JSON.stringify(charts)}.items(): display(dict([chart]), raw=True)`;
    const { content } = await agent.client.callTool({ name: 'jupyter_evaluate', arguments: { source } });
    expect(content).toHaveLength(3);
    for (const picture of content.slice(1)) await expectRedOnWhite(picture);

    await agent.call('evaluate', { source: 'import time\ntime.sleep(600)', waitSeconds: 0 });
    expect(await agent.call('run_cells', { restart: true })).toMatchObject({
      status: 'ok',
      results: [{ executionCount: 1 }, { executionCount: 2, outputSummary: '3\n' }],
    });
  });

  test('access levels hold for cells and for files, and a new notebook overwrites nothing', async () => {
    const { agent, folder } = await open(
      { a: 'x = 1', b: access('read', 'y = 2'), c: access('none', 'secret = 3') },
      'auto',
    );
    expect(await sourcesOf(agent)).toEqual(['x = 1', 'y = 2']);
    expect(await agent.edit('b', 'y = 5')).toMatchObject({ error: 'CELL_ACCESS_DENIED' });
    expect(await agent.call('run_cells', { cellIds: ['c'] })).toMatchObject({ error: 'CELL_NOT_FOUND' });
    expect(JSON.stringify(await agent.call('export_notebook'))).not.toContain('secret');

    const level = (notebookAccess) => notebookText({ a: 'x = 1' }, { jupyterlite_webmcp: { notebookAccess } });
    write(folder, 'files/hidden.ipynb', level('none'));
    write(folder, 'files/shown.ipynb', level('read'));
    write(folder, 'files/data/table.csv', 'a,b');
    write(folder, 'broken.ipynb', '{"cells": [');
    expect((await agent.call('list_workspace', { path: 'files', recursive: true })).entries).toMatchObject([
      { path: 'files/data', type: 'directory' },
      { path: 'files/shown.ipynb', type: 'notebook' },
      { path: 'files/data/table.csv', type: 'file', size: 3 },
    ]);
    const errorOf = async (tool, notebookPath) => (await agent.call(tool, { notebookPath })).error;
    expect(await errorOf('get_cells', 'files/hidden.ipynb')).toBe('NOTEBOOK_NOT_FOUND');
    expect(await errorOf('insert_cell', 'files/shown.ipynb')).toBe('NOTEBOOK_ACCESS_DENIED');
    expect(await errorOf('get_cells', 'broken.ipynb')).toBe('INVALID_NOTEBOOK');

    expect(await agent.call('create_notebook', { name: 'shown', directory: 'files' })).toMatchObject({
      error: 'PATH_EXISTS',
    });
    expect(await agent.call('create_notebook', { name: 'new', directory: 'one/two' })).toMatchObject({
      path: 'one/two/new.ipynb',
    });
    expect(existsSync(join(folder, 'one/two/new.ipynb'))).toBe(true);
  });

  test('Plan refuses changes until its card is started; then edits land, and only runs ask', async () => {
    const { agent, page } = await open({ a: 'x = 1' }, 'plan');
    expect(await agent.edit('a', 'x = 2')).toMatchObject({ error: 'PLAN_MODE' });
    const plan = agent.call('propose_plan', { plan: '1. Set $x$ to two' });
    await answer(cardOf(page), 'Start');
    expect(await plan).toMatchObject({ answer: 'start' });
    const edit = agent.edit('a', 'x = 2', { run: true });
    await answer(bannerOf(page), 'Deny');
    expect(await edit).toMatchObject({
      code: 'PROPOSAL_DENIED',
      editApplied: true,
      cell: { source: 'x = 2', executionCount: null },
    });
  });
});
