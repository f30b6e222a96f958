import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect } from 'vitest';
import { findNewNode, root } from '../../scripts/tools.js';
import { notebookText, tempFolder } from '../support/folder.ts';
import { startProxy } from '../support/proxy.ts';
import { startSayso } from '../support/sayso.ts';
import { startModel } from '../support/scripted-model.ts';
import { connectSocketPage } from '../support/socket-page.ts';
import { GOOGLE, OPENAI } from './apis.ts';

const PATH = [
  dirname(findNewNode()),
  join(root, 'test/agents/node_modules/.bin'),
  join(root, `node_modules/@anthropic-ai/claude-agent-sdk-${process.platform}-${process.arch}`),
  process.env.PATH,
].join(delimiter);

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/**
 * `prepare` points the agent at the scripted model, with no telemetry and no check for updates, and gives its
 * variables. `config` is what `sayso connect` printed for its settings.
 */
export const AGENTS = {
  'claude-code': {
    prepare: (_, url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'dummy-key',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    }),
  },
  codex: {
    api: OPENAI,
    prepare(home, url, config = '') {
      const settings = `model_provider = "scripted"
        check_for_update_on_startup = false
        analytics.enabled = false
        feedback.enabled = false
        features = { apps = false, plugins = false }
        model_providers.scripted = { name = "Scripted", base_url = "${url}/v1", env_key = "SCRIPTED_KEY" }`;
      write(join(home, '.codex/config.toml'), `${settings}\n${config}`);
      return { SCRIPTED_KEY: 'dummy-key' };
    },
  },
  gemini: {
    api: GOOGLE,
    prepare(home, url, config = '{}') {
      const settings = {
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: { auth: { selectedType: 'gemini-api-key' } },
        model: { name: 'gemini-2.5-pro' },
      };
      write(join(home, '.gemini/settings.json'), JSON.stringify({ ...settings, ...JSON.parse(config) }));
      return { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'dummy-key', GEMINI_CLI_TRUST_WORKSPACE: 'true' };
    },
  },
};

const FIGURE = `from IPython.display import SVG
SVG('<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><rect width="90" height="30"/></svg>')`;
/** More than one result holds. */
const LONG = Array.from({ length: 90 }, (_, index) => [`long${index}`, `# ${'"word" '.repeat(70)}`]);
const CELLS = { fit: 'fit = 1', figure: FIGURE, ...Object.fromEntries(LONG) };

/** The payload in a tool's result, whatever the agent has put around it. It throws for one that was cut. */
export const payloadIn = ({ text }) => JSON.parse(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));

export function expectPlotAndPage(plot, page) {
  expect(plot.images).toHaveLength(1);
  expect(payloadIn(plot).status).toBe('ok');
  const { cells, nextIndex } = payloadIn(page);
  expect(cells.map(({ source }) => source)).toEqual(Object.values(CELLS).slice(0, nextIndex));
  expect(nextIndex).toBeGreaterThan(30);
}

/** Sayso, a page's socket and this agent's model. */
export async function startWorld(name, { behindProxy }) {
  const model = await startModel(AGENTS[name].api);
  const proxy = await startProxy(model.url);
  const home = tempFolder();
  const folder = tempFolder({ 'a.ipynb': notebookText(CELLS) });
  // Even with no proxy for loopback, whatever else an agent tries to reach ends at the test's own.
  const direct = behindProxy ? {} : { NO_PROXY: '127.0.0.1' };
  const env = { PATH, ...proxy.env, ...direct, ...AGENTS[name].prepare(home, model.url) };
  const cards = new Map();
  const world = {
    ...{ model, proxy, home, folder, env },
    async start() {
      world.sayso = await startSayso({ folder, home, env, port: world.sayso?.port });
      world.page = await connectSocketPage(world.sayso.url);
      cards.clear();
      world.page.events.on('cards', (patch) => {
        for (const card of patch.cards) cards.set(card.id, card);
        for (const id of patch.gone) cards.delete(id);
      });
      await world.page.call('page.views', { paths: ['a.ipynb'], front: 'a.ipynb' });
    },
    async card(question) {
      const find = () => [...cards.values()].find((card) => question.test(card.question));
      await expect.poll(find, { timeout: 90_000 }).toBeDefined();
      return find();
    },
    async allow(question) {
      const answer = { kind: 'allow', scope: 'once' };
      // The card of a run is redrawn as the kernel starts.
      for (let taken = false; !taken; ) {
        const { id, version } = await world.card(question);
        taken = await world.page.call('card.answer', { cardId: id, version, answer });
      }
    },
  };
  await world.start();
  return world;
}
