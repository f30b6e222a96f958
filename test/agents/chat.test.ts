import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PRESETS } from '../../src/agents/catalog.ts';
import { edit, run } from '../support/chat.ts';
import { blankImage } from '../support/images.ts';
import { use } from '../support/scripted-model.ts';
import { openAiTools } from './apis.ts';
import { expectPlotAndPage, payloadIn, startWorld } from './support.ts';

/** Starts a chat with the agent's preset, behind a proxy. */
async function startChat(name, ...replies) {
  const world = await startWorld(name, { behindProxy: true });
  world.model.script(...replies);
  const preset = PRESETS.find(({ preset }) => preset === name);
  if (preset) await world.page.call('settings.update', { acpAgents: [{ ...preset, id: name }] });
  const start = { agentId: preset ? name : 'claude', model: null, notebookPath: 'a.ipynb', mode: 'manual' };
  const { sessionId } = await world.page.call('chat.start', { ...start, message: { text: 'Begin' } });
  const entries = () => world.page.call('session.entries', { sessionId });
  const send = (message) => world.page.call('chat.send', { sessionId, message });
  const ended = (reply) => expect.poll(async () => JSON.stringify(await entries())).toContain(reply);
  return Object.assign(world, { sessionId, entries, send, ended });
}

/** Codex gets it at its next step. Gemini CLI gets it after the turn, which a cancel would make it forget. */
async function expectImageInMidTurn(chat, steers) {
  const { page, model } = chat;
  const first = model.requests.length;
  model.script(edit('fit', 'fit = 3', 'fit = 4'), ...(steers ? [] : ['Edited.']), 'I have seen it.');
  await chat.send({ text: 'Edit it again' });
  await chat.card(/^Edit fit/);
  const data = (await blankImage(40, 40)).toString('base64');
  const { attachment } = await page.call('chat.snapshot', { kind: 'upload', name: 'sketch.jpg', data });
  await chat.send({ text: 'Use the walrus', attachments: [attachment], steers: true });
  await chat.allow(/^Edit fit/);
  await chat.ended('I have seen it.');
  // Codex doesn't wait for the end of the script that made the call, and tells its model so.
  expect(model.results().at(-1).text).toMatch(/"status":"accepted"|^Script running/);
  const request = JSON.stringify(model.requests[first + (steers ? 1 : 2)]);
  expect(request).toMatch(/sketch\.jpg.*image\/png.*Use the walrus/);
  expect((await chat.entries()).find(({ text }) => text === 'Use the walrus').steers).toBe(steers);
}

/** Codex's patch is shown before it is made, and it is offered no subagents and no shell. */
async function expectPatchAndNoShell(chat) {
  const patch = '*** Begin Patch\n*** Add File: notes.txt\n+A walrus\n*** End Patch';
  chat.model.script(use('apply_patch', patch), 'I have noted it.');
  await chat.send({ text: 'Take notes' });
  const { subject } = await chat.card(/notes\.txt/);
  expect(JSON.stringify(subject)).toContain('A walrus');
  expect(existsSync(join(chat.folder, 'notes.txt'))).toBe(false);
  await chat.allow(/notes\.txt/);
  await chat.ended('I have noted it.');
  expect(existsSync(join(chat.folder, 'notes.txt'))).toBe(true);
  const offered = JSON.stringify(chat.model.requests.map(openAiTools));
  expect(offered).toContain('apply_patch');
  expect(offered.match(/spawn_agent|### `exec_command`/g)).toBeNull();
}

test.for(['claude-code', 'codex', 'gemini'])(
  '%s in the chat gets a plot and a full page past a proxy, and Retry takes up a turn that a restart cut at a card',
  async (name) => {
    const chat = await startChat(name, edit('fit', 'fit = 1', 'fit = 2'));
    const { model, sessionId } = chat;
    await chat.card(/^Edit fit/);
    await chat.sayso.stop();
    await chat.start();
    expect((await chat.entries()).at(-1)).toMatchObject({ kind: 'notice', action: 'retry' });

    model.script(
      use('jupyter_get_cells', { endIndex: 100 }),
      edit('fit', 'fit = 1', 'fit = 3'),
      run('figure'),
      'That is all.',
    );
    await chat.page.call('chat.retry', { sessionId });
    await chat.allow(/^Edit fit/);
    await chat.allow(/^Run /);
    await chat.ended('That is all.');
    const [page, accepted, plot] = model.results().slice(-3);
    expectPlotAndPage(plot, page);
    expect(payloadIn(accepted).status).toBe('accepted');

    if (name !== 'claude-code') await expectImageInMidTurn(chat, name === 'codex' || undefined);
    if (name === 'codex') await expectPatchAndNoShell(chat);
    expect(chat.proxy.refused).toEqual([]);
  },
);
