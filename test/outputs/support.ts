import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished } from 'vitest';
import { connectAgent } from '../support/agent.ts';
import { cardOf, cellOf, openPage } from '../support/browser.ts';
import { notebookText } from '../support/folder.ts';
import { startSayso } from '../support/sayso.ts';

export const DOT = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

/** A cell with these saved outputs. */
export const showing = (...bundles) => ({
  source: 'pass',
  outputs: bundles.map((data) => ({ output_type: 'display_data', data, metadata: {} })),
});

export const frameOf = (page, id) => cellOf(page, id).frameLocator('iframe').first();

/** Opens a notebook in a window that is tall enough for all of its cells. */
export async function openOutputs(cells, { name = 'n.ipynb', files, metadata, height = 2000, ...options } = {}) {
  const sayso = await startSayso({
    files: { [name]: notebookText(cells, metadata), ...files },
    open: name,
    ...options,
  });
  const page = await openPage(sayso.url, { viewport: { width: 1440, height } });
  const cell = (id) => cellOf(page, id);
  await cell(Object.keys(cells)[0]).waitFor();
  return {
    sayso,
    page,
    cell,
    card: cardOf(page),
    frame: (id) => frameOf(page, id),
    connect: (client) => connectAgent(sayso, client),
    async run(...ids) {
      for (const id of ids) {
        await cell(id).getByRole('textbox').first().click();
        await page.keyboard.press('ControlOrMeta+Enter');
        await expect.poll(() => cell(id).getAttribute('data-state')).toBe('fresh');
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
