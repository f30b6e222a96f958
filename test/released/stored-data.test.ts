import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectAgent } from '../support/agent.ts';
import { cellOf, openPage } from '../support/browser.ts';
import { savedCells } from '../support/folder.ts';
import { startSayso } from '../support/sayso.ts';
import { connectSocketPage } from '../support/socket-page.ts';
import { JUPYTER_URL, unpackApp } from './unpack.ts';

async function startOn({ folder, home }) {
  // A kernel that is named on the command line would come before the one that was picked.
  const sayso = await startSayso({ folder, home, kernel: null });
  const page = await connectSocketPage(sayso.url);
  const sessionOf = (name) => page.latest.sessions.find(({ agentName }) => agentName === name);
  const entriesOf = (name) => page.call('session.entries', { sessionId: sessionOf(name).id });
  return {
    ...page,
    sayso,
    sessionOf,
    entriesOf,
    sources: async (path) => (await page.cellsOf(path)).map(({ source }) => source),
    levels: async (path) => (await page.cellsOf(path)).map(({ access }) => access),
    /** The cells that Run all asks about, each with why, and with what an agent's code replaced. */
    async held(path) {
      const { held } = await page.call('notebook.run', { path, cells: 'all' });
      return held.map(({ cellId, needs, replaced }) => [cellId, ...needs, replaced]);
    },
    async restore(name) {
      const { id } = (await entriesOf(name)).find(({ kind }) => kind === 'changes');
      await page.call('session.restore', { sessionId: sessionOf(name).id, entryId: id });
    },
  };
}

test('what the released build kept about notebooks holds, also after a second start', async () => {
  const stored = unpackApp();
  for (const isLast of [false, true]) {
    const { sayso, call, cellsOf, sources, levels, held, latest } = await startOn(stored);
    const unsaved = ['last = 1', 'typed = "unsaved"', '# Unsaved', 'theirs = "unsaved"'];
    await expect.poll(() => savedCells(stored.folder, 'killed.ipynb').map(({ source }) => source)).toEqual(unsaved);
    expect(await sources('killed.ipynb')).toEqual(unsaved);
    expect(latest.notebook.info.rerunDependents).toBe(false);
    expect(await held('killed.ipynb')).toEqual([['theirs', 'agent-code', 'theirs = 1']]);
    expect(await held('outside.ipynb')).toEqual([['x', 'agent-code', 'x = 1']]);

    const agent = await connectAgent(sayso);
    const listed = JSON.stringify(await agent.call('list_workspace'));
    expect([listed.includes('levels.ipynb'), listed.includes('hidden.ipynb')]).toEqual([true, false]);
    expect(await levels('levels.ipynb')).toEqual(['write', 'read', 'none']);
    expect((await cellsOf('no-ids.ipynb')).map(({ id }) => id)).toEqual(stored.ids);
    expect(latest.notebook.info.kernel.id).toBe('embedded');

    if (isLast) {
      copyFileSync(join(stored.folder, 'outside.ipynb'), join(stored.folder, 'copy.ipynb'));
      expect(await held('copy.ipynb')).toEqual([['x', 'agent-code', '']]);
      expect(await call('notebook.run', { path: 'costly.ipynb', cells: ['show'] })).toBeNull();

      const trash = await call('files.trash');
      expect(trash.map(({ path }) => path)).toEqual(['data/old.csv', 'deleted.ipynb']);
      await call('files.create', { directory: '', name: 'deleted' });
      for (const { id } of trash) await call('files.restore', { trashId: id });
      expect((await call('files.read', { path: 'data/old.csv' })).text).toBe('a,b\n');
      expect(await levels('deleted-restored1.ipynb')).toEqual(['read', 'write']);
      expect(await held('deleted-restored1.ipynb')).toEqual([['held', 'agent-code', 'held = 1']]);
    }
    expect(sayso.log()).toBe('');
    await sayso.stop();
  }
});

test("the released build's sessions, settings, rules and tokens hold, and Restore takes its turns back", async () => {
  const stored = unpackApp();
  const { sayso, call, cellsOf, sources, latest, sessionOf, entriesOf, restore } = await startOn(stored);
  expect(latest.settings).toMatchObject({ mode: 'ask', apiKey: 'settings', acpAgents: [{ name: 'Own' }] });
  expect(await call('jupyter.servers')).toEqual([JUPYTER_URL]);
  expect(await call('rules.list')).toMatchObject([{ text: expect.stringContaining('start with ls') }]);
  expect(sessionOf('Claude')).toMatchObject({ title: 'Use the median', mode: 'manual', grants: ['edit'] });
  expect(await entriesOf('Claude')).toMatchObject([
    { kind: 'person', text: 'Use the median' },
    { title: 'Run ls', answer: { kind: 'allowed', scope: 'folder' } },
    { title: 'Create clean.py', subject: { after: 'limit = 1\n' } },
    { title: 'Run touch x', answer: { kind: 'denied', reason: 'not that one' } },
    { title: 'Edit fit', subject: { changes: [{ after: 'fit = sorted(data)[1]' }] } },
    { title: 'Delete cell 3', status: 'done' },
    { title: 'Add median', status: 'done' },
    { kind: 'agent', text: 'End of turn 1.' },
    { kind: 'changes', status: 'ready', cells: [{ change: 'edited' }, { change: 'deleted' }, { change: 'added' }] },
  ]);

  await restore('Claude');
  expect(await cellsOf('a.ipynb')).toMatchObject([
    { source: 'data = [1, 2, 9]' },
    { source: 'fit = sum(data) / len(data)' },
    { source: 'print("fit is", fit)', text: 'fit is 4.0\n' },
  ]);

  // Its token leads to its session, which knows its notebook, also under another name.
  const agent = await connectAgent({ mcp: sayso.mcp, agentToken: stored.agentToken });
  await call('files.rename', { path: 'outside.ipynb', to: 'data/moved.ipynb' });
  expect((await agent.call('get_cells')).cells.map(({ id }) => id)).toEqual(['x', 'z', 'y']);
  expect(latest.sessions).toHaveLength(3);
  await restore('Cursor');
  expect(await sources('data/moved.ipynb')).toEqual(['x = 1', 'y = 2', 'z = 3']);
  expect(sayso.log()).toBe('');
});

test('a browser that the released build was open in comes back as it was, with no new link', async () => {
  const stored = unpackApp();
  const { origin } = new URL((await startSayso(stored)).url);
  const page = await openPage(`${origin}/assets/none`);
  await page.evaluate(({ local, session }) => {
    for (const [key, text] of Object.entries(local)) localStorage.setItem(key, text);
    for (const [key, text] of Object.entries(session)) sessionStorage.setItem(key, text);
  }, stored.browser);
  await page.goto(origin);
  await cellOf(page, 'data').locator('.cm-lineNumbers').waitFor();
  expect(await page.locator('html').getAttribute('data-theme')).toBe('dark');
  await page.getByRole('option', { name: 'notes.md', exact: true }).waitFor();
  await page.getByText('Notes', { exact: true }).waitFor();
  await page.getByRole('log', { name: 'History' }).getByText('End of turn 1.').waitFor();
  expect(await page.getByRole('textbox', { name: 'Message' }).inputValue()).toBe('Not sent yet');
});
