import { EventEmitter, once } from 'node:events';
import { WebSocket } from 'ws';

/** Speaks for a page over the real socket, with no browser. Unlike a real one, it never sends anything twice. */
export async function connectSocketPage(link) {
  const { origin, host, hash } = new URL(link);
  const body = new URLSearchParams(hash.slice(1)).get('key');
  const credential = await (await fetch(`${origin}/login`, { method: 'POST', body })).text();
  const socket = new WebSocket(`ws://${host}/socket`);
  const events = new EventEmitter();
  const waiting = new Map();
  const latest = {};
  socket.on('message', (text) => {
    const { event, data, id, result, error } = JSON.parse(String(text));
    if (event) {
      latest[event] = data;
      events.emit(event, data);
    } else if (error) waiting.get(id).reject(Object.assign(new Error(error.message), error));
    else waiting.get(id).resolve(result);
  });
  socket.on('error', () => socket.terminate());
  socket.on('close', () => {
    for (const { reject } of waiting.values()) reject(new Error('The socket has closed.'));
  });
  await once(socket, 'open');
  socket.send(JSON.stringify({ credential, pageId: crypto.randomUUID() }));

  const call = (method, params = {}) =>
    new Promise((resolve, reject) => {
      const id = waiting.size;
      waiting.set(id, { resolve, reject });
      socket.send(JSON.stringify({ id, method, params }), (error) => error && reject(error));
    });
  events.on('collect-typing', (round) => call('page.typingSent', round).catch(() => {}));
  await once(events, 'settings');

  /** Watches the notebook, and gives its cells as they are now. */
  const cellsOf = async (path) => {
    let whole;
    const take = (patch) => {
      if (patch.whole && patch.path === path) whole = patch;
    };
    events.on('notebook', take);
    await call('notebook.watch', { path }).finally(() => events.off('notebook', take));
    const cells = new Map(whole.cells.map((cell) => [cell.id, cell]));
    return whole.order.map((id) => {
      const outputs = whole.results[id]?.outputs ?? [];
      const text = outputs.map((output) => output.text ?? '').join('');
      return { ...cells.get(id), outputs, text, status: whole.statuses[id] };
    });
  };
  const type = (path, cellId, source, base) => call('notebook.type', { path, cellId, type: 'code', source, base });
  return { socket, events, latest, call, cellsOf, type };
}
