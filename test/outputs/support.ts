import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import { openNotebook } from '../notebook/support.ts';
import { connectAgent } from '../support/agent.ts';
import { cardOf, cellOf } from '../support/browser.ts';

export const DOT = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

/** A cell with these saved outputs. */
export const showing = (...bundles) => ({
  source: 'pass',
  outputs: bundles.map((data) => ({ output_type: 'display_data', data, metadata: {} })),
});

export const frameOf = (page, id) => cellOf(page, id).frameLocator('iframe').first();

/** Opens a notebook in a window that is tall enough for all of its cells. */
export async function openOutputs(cells, options) {
  const opened = await openNotebook(cells, { height: 2000, ...options });
  const { sayso, page, edit, press, expectState } = opened;
  return {
    ...opened,
    card: cardOf(page),
    frame: (id) => frameOf(page, id),
    connect: (client) => connectAgent(sayso, client),
    async run(...ids) {
      for (const id of ids) {
        await edit(id);
        await press('Mod+Enter');
        await expectState(id, 'fresh');
      }
    },
  };
}

/** Stands in for a remote host: it notes what it is asked for, and answers with an image or with data. */
export async function startOtherHost() {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    response.setHeader('Access-Control-Allow-Origin', '*');
    response.end(request.url.endsWith('.json') ? '[{"word": "remote"}]' : Buffer.from(DOT, 'base64'));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { asked, address: `http://127.0.0.1:${server.address().port}` };
}
