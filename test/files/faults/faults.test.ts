// Kills Sayso or its kernel, time after time, amid work. `npm run check:faults` makes 200 kills; KILLS and SEED pick
// others. A seed fixes what is done, who is killed, and after which event. The machine's timing does the rest.

import { existsSync, readdirSync, watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { connectAgent } from '../../support/agent.ts';
import { notebookText, savedCells, tempFolder } from '../../support/folder.ts';
import { descendantsOf } from '../../support/processes.ts';
import { startSayso } from '../../support/sayso.ts';
import { startModel, use } from '../../support/scripted-model.ts';
import { connectSocketPage } from '../../support/socket-page.ts';
import { ACTORS, askAndWait } from './actors.ts';
import { Ledger } from './ledger.ts';
import { killAndAwaitChildren } from './processes.ts';

const SEED = Number(process.env.SEED ?? 1);

/** Taken in turn. A kill comes just after the `moment`: an actor's step, a stage of a save, or a chat's command. */
const PLANS = [
  { victim: 'kernel', moment: 'running' },
  { victim: 'server', moment: 'command' },
  { victim: 'server', moment: 'draft' },
  { victim: 'server', moment: 'restoring' },
  { victim: 'server', moment: 'typing' },
  { victim: 'server', moment: 'rename' },
  { victim: 'kernel', moment: 'flooding' },
  { victim: 'server', moment: 'running' },
  { victim: 'server', moment: 'editing' },
  { victim: 'server', moment: 'inserting' },
  { victim: 'server', moment: 'arranging' },
];

const KILLS = Number(process.env.KILLS ?? (import.meta.env.MODE === 'full' ? 200 : PLANS.length));
const PAUSES_MS = { typing: 100, flooding: 1500 };

const CELLS = {
  ...Object.fromEntries(['typed', 'edited', 'restored', 'ran', 'asked'].map((role) => [role, `# ${role}\n`])),
  flood: '# flood\nimport subprocess\nsubprocess.Popen(["sleep", "600"])\nfor line in range(500): print(line)',
  // It makes a save last long enough to be cut short.
  plot: {
    source: '# plot\n',
    outputs: [{ output_type: 'display_data', data: { 'image/png': 'A'.repeat(4e6) }, metadata: {} }],
  },
};
const FILES = {
  'ids.ipynb': notebookText(CELLS),
  'no-ids.ipynb': notebookText(CELLS)
    .replace(/ {3}"id": .*\n/g, '')
    .replace('"nbformat_minor": 5', '"nbformat_minor": 4'),
};

test(`${KILLS} kills from seed ${SEED} lose nothing, apply nothing unasked, and leave no process`, {
  timeout: KILLS * 120_000,
}, async () => {
  const folder = tempFolder(FILES);
  const ledgers = new Map(Object.keys(FILES).map((path) => [path, new Ledger(savedCells(folder, path))]));
  const world = {
    folder,
    home: tempFolder(),
    model: await startModel(),
    ledgers,
    ids: new Map(),
    restorable: new Map(),
    records: {},
  };
  const killed = { server: 0, kernel: 0 };
  const reached = new Set();
  let live = await start(world);
  for (let kill = 0; kill < KILLS; kill++) {
    const plan = PLANS[kill % PLANS.length];
    try {
      await workAndKill(await roundOf(world, live, randomFrom(SEED + kill * 1000)), plan);
      if (plan.victim === 'server') live = await restart(world, live);
    } catch (error) {
      throw new Error(`Kill ${kill + 1}, of the ${plan.victim} at "${plan.moment}". Sayso's log: ${live.sayso.log()}`, {
        cause: error,
      });
    }
    killed[plan.victim]++;
    reached.add(plan);
  }
  if (!process.env.KILLS) expect([...reached]).toEqual(PLANS);
  const changes = [...ledgers.values()].reduce((sum, { acknowledged }) => sum + acknowledged, 0);
  const restores = world.records.restorer.restored.length;
  console.log(
    `Killed the server ${killed.server} times and the kernel ${killed.kernel} times, amid ${changes} acknowledged changes, ${restores} of them Restores.`,
  );
});

function randomFrom(seed) {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 1000 });
  let next = 0;
  return (below) => numbers[next++ % numbers.length] % below;
}

/** Each agent has a stored token, so that its session goes on over every restart. */
async function start({ folder, home, model, records }) {
  const sayso = await startSayso({
    folder,
    home,
    env: { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: 'dummy-key' },
  });
  const page = await connectSocketPage(sayso.url);
  const agents = {};
  for (const [name, mode] of Object.entries({ editor: 'auto', restorer: 'auto', asker: 'manual' })) {
    const config = records[name] ? undefined : (await page.call('agents.connect', { agent: 'cursor' })).config;
    records[name] ??= { token: /Bearer ([\w-]+)/.exec(config)[1], calls: 0, restored: [] };
    const record = records[name];
    agents[name] = { ...(await connectAgent({ mcp: sayso.mcp, agentToken: record.token }, name)), record };
    if (record.sessionId) continue;
    await agents[name].call('list_workspace');
    const find = () =>
      page.latest.sessions.find(({ id }) => Object.values(records).every((each) => each.sessionId !== id));
    await expect.poll(find).toBeDefined();
    record.sessionId = find().id;
    await page.call('session.setMode', { sessionId: record.sessionId, mode });
  }
  return { sayso, page, agents, asking: new Set() };
}

async function roundOf(world, live, random) {
  // After a kernel's death the work goes on in the same notebook, which must get a new one.
  live.path ??= Object.keys(FILES)[random(2)];
  const { page, path } = live;
  await page.call('page.views', { paths: [path], front: path });
  const cells = await page.cellsOf(path);
  const ledger = world.ledgers.get(path);
  ledger.check(cells);
  // A cell keeps its id, also in a file that doesn't hold it.
  const ids = world.ids.get(path) ?? new Map();
  world.ids.set(path, ids);
  for (const { id, source } of cells) {
    const role = /^# (\w+)/.exec(source)[1];
    const key = role in CELLS ? role : source;
    expect(id, `the id of ${key}`).toBe(ids.get(key) ?? id);
    ids.set(key, id);
  }
  return { ...world, ...live, ledger, ids, random };
}

async function workAndKill(round, { victim, moment }) {
  const { sayso, random, asking, path } = round;
  if (!asking.has(path)) await askAndWait(round);
  asking.add(path);

  const state = { stopping: false, serverIsDead: false, steps: {} };
  let wake;
  const due = new Promise((resolve) => {
    wake = resolve;
  });
  const wanted = moment in ACTORS ? 1 + random(moment === 'running' ? 2 : 6) : 1;
  const note = (event) => {
    state.steps[event] = (state.steps[event] ?? 0) + 1;
    // To kill a kernel there must be one.
    if (state.steps[moment] >= wanted && (victim === 'server' || state.steps.running > 0)) wake();
  };
  const watcher = watch(round.folder, (_, name) =>
    note(name === path ? 'rename' : name.endsWith('.tmp') ? 'draft' : name),
  );
  if (moment === 'command') await startCommand(round);

  const work = Object.entries(ACTORS).map(async ([name, step]) => {
    const own = { ...round, random: randomFrom(random(1e9)) };
    try {
      while (!state.stopping) {
        if ((await step(own)) !== false) note(name);
        await sleep(own.random(PAUSES_MS[name] ?? 400));
      }
    } catch (error) {
      if (!state.serverIsDead || error?.name === 'AssertionError') throw error;
    }
  });
  await Promise.race([due, Promise.all(work)]).finally(() => watcher.close());
  if (random(2)) await sleep(random(10));

  if (victim === 'server') {
    state.stopping = state.serverIsDead = true;
    await killAndAwaitChildren(sayso.pid);
    await Promise.all(Object.values(round.agents).map(({ client }) => client.close()));
  } else {
    await killAndAwaitChildren(descendantsOf(sayso.pid).find(({ name }) => /python/i.test(name)).pid);
    const ranBefore = state.steps.running;
    await Promise.race([expect.poll(() => state.steps.running).toBeGreaterThan(ranBefore + 1), Promise.all(work)]);
    state.stopping = true;
  }
  await Promise.all(work);
}

/** Has the real Claude start a command that goes on. */
async function startCommand({ page, model, path }) {
  model.script(use('Bash', { command: 'touch command && rm command && sleep 600' }));
  const message = { text: 'Wait' };
  const { sessionId } = await page.call('chat.start', {
    agentId: 'claude',
    model: null,
    notebookPath: path,
    mode: 'auto',
    message,
  });
  page.events.on('cards', ({ cards }) => {
    for (const { id: cardId, version } of cards.filter((card) => card.sessionId === sessionId)) {
      page.call('card.answer', { cardId, version, answer: { kind: 'allow', scope: 'once' } }).catch(() => {});
    }
  });
}

async function restart(world, dead) {
  const { folder, home, ledgers, records } = world;
  await dead.sayso.stop();
  // A kill can cut the last line of a log short, which the next Sayso notes.
  expect(dead.sayso.log().replace(/^.*a line is cut short.*\n/gm, '')).toBe('');
  for (const path of ledgers.keys()) expect(savedCells(folder, path)).not.toEqual([]);
  const sessionIds = dead.page.latest.sessions.map(({ id }) => id);
  const live = await start(world);

  // The files are made whole with no page on them.
  const journals = () => readdirSync(home, { recursive: true }).filter((name) => /journals.*\.jsonl$/.test(name));
  await expect.poll(journals).toEqual([]);
  for (const [path, ledger] of ledgers) ledger.check(savedCells(folder, path));
  expect(existsSync(join(folder, 'ran-unasked'))).toBe(false);
  await expect.poll(() => readdirSync(folder).filter((name) => name !== 'command')).toEqual([...ledgers.keys()]);

  expect(live.page.latest.cards.cards).toEqual([]);
  const histories = new Map();
  for (const sessionId of sessionIds) histories.set(sessionId, await live.page.call('session.entries', { sessionId }));
  expect([...histories.values()].flat().filter(({ status }) => status === 'waiting' || status === 'working')).toEqual(
    [],
  );
  for (const { sessionId, calls, restored } of Object.values(records)) {
    const entries = histories.get(sessionId);
    const ended = entries.filter(({ kind, output }) => kind === 'step' && !output?.startsWith('Sayso stopped'));
    expect(ended.length).toBeGreaterThanOrEqual(calls);
    expect(entries.filter(({ status }) => status === 'restored').map(({ id }) => id)).toEqual(
      expect.arrayContaining(restored),
    );
  }
  return live;
}
