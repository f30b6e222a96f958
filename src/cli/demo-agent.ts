// An example MCP client. It follows a script, with no model behind it, but its calls are real and so are your answers.

import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

const DAY_MS = 86_400_000;
const MINUTE_MS = 60_000;
const TIME_TO_LOOK_MS = 1500;

interface Outcome {
  readonly status?: string;
  readonly error?: string;
  readonly message?: string;
  readonly reason?: string | null;
  readonly effects?: { readonly warnings?: readonly object[] };
  readonly cells?: readonly { readonly source: string; readonly sourceHash: string }[];
}

type Call = (tool: string, input: object) => Promise<Outcome>;

export async function runScriptedAgent(url: string, token: string, file: string): Promise<void> {
  const notebookPath = basename(file);
  const client = new Client({ name: 'Scripted demo', version: '1.0.0' });
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));

  const call: Call = async (tool, input) => {
    const request = { name: `jupyter_${tool}`, arguments: { notebookPath, ...input } };
    const outcome = (await client.callTool(request, { timeout: DAY_MS })).structuredContent as Outcome;
    if (outcome.error === 'ABORTED') throw new Error(`${request.name} was cut short.`);
    const said = outcome.error
      ? `${outcome.error}: ${outcome.message}`
      : [outcome.status, outcome.reason].filter(Boolean).join(': ');
    if (said) console.error(`  ${request.name} → ${said}`);
    return outcome;
  };

  await call('run_cells', { cellIds: ['plot'], why: 'To see the fit as it stands.' });
  await dropTooMuch(call, file);
  await mendTheAverage(call);
  await Promise.all([
    call('fold_cell', { cellId: 'chart', folded: true }),
    call('move_cell', { cellId: 'heading', referenceCellId: 'fit', position: 'above' }),
    call('insert_cell', { cellType: 'markdown', source: '## Accuracy' }),
  ]);
  await call('insert_cell', {
    source: 'error = abs(4 * math.pi**2 / slope - 9.81) / 9.81\nprint(f"{error:.1%} off")',
    run: true,
  });
  await call('delete_cell', await guarded(call, 'old_fit'));
  await call('apply_changes', {
    changes: [
      { type: 'update', ...(await guarded(call, 'fit')), edits: [{ find: '{g:.2f}', replace: '{g:.3f}' }] },
      { type: 'insert', referenceCellId: 'fit', source: 'count = len(periods)\nprint(f"from {count} lengths")' },
    ],
    run: true,
  });
  await call('kernel_action', { action: 'restart' });
  const created = await call('create_notebook', { name: 'next-experiment' });
  if (created.status !== 'denied') await call('open_notebook', { path: notebookPath });
  const plan = await call('propose_plan', {
    plan: '1. Run `plot`, and the cells that it needs, to check the work.\n2. Stop: this is the end of the script.',
  });
  if (plan.status !== 'denied') await call('run_cells', { cellIds: ['plot'] });
  await client.close();
}

/** The filter looks harmless and the result improves, but a whole pendulum goes. The script then waits for Undo. */
async function dropTooMuch(call: Call, file: string): Promise<void> {
  const filter = 'if t < 2.2';
  const { effects } = await call('update_cell', {
    ...(await guarded(call, 'swings')),
    edits: [{ find: 'for t in times', replace: `for t in times\n    ${filter}` }],
    run: true,
    why: 'Two timings are slips of the stopwatch. This leaves them out.',
  });
  if (!effects?.warnings?.length) return;
  await call('save_notebook', {});
  console.error('  That lost more than it meant to. Press "Undo this step", or wait a minute.');
  // It looks at the file, since each call would be a step in the history.
  const deadline = Date.now() + MINUTE_MS;
  while (Date.now() < deadline && (await readFile(file, 'utf8').catch(() => '')).includes(filter))
    await setTimeout(250);
  await setTimeout(TIME_TO_LOOK_MS);
}

/** Tries one idea and, if it is denied, another that quotes the reason. */
async function mendTheAverage(call: Call): Promise<void> {
  const find = 'statistics.mean';
  const edit = async (why: string, ...edits: object[]): Promise<Outcome> =>
    call('update_cell', { ...(await guarded(call, 'periods')), edits, run: true, why });

  const first = await edit('A slip only adds time, so take the shortest.', { find, replace: 'min' });
  if (first.status !== 'denied') return;
  const comment = first.reason ? `You said: ${first.reason.replace(/\s+/g, ' ')}` : 'You turned down the minimum.';
  // In Ask to run, a denied edit stays in the cell unrun.
  const kept = 'editApplied' in first;
  await edit(
    'The median ignores a slip, and keeps every pendulum.',
    { find: kept ? 'min' : find, replace: 'statistics.median' },
    { find: 'periods =', replace: `# ${comment}\nperiods =` },
  );
}

/** An edit or a delete must name the source that it expects, so that it can't overwrite yours. */
async function guarded(call: Call, cellId: string): Promise<{ cellId: string; expectedSourceHash: string }> {
  const { cells } = await call('get_cells', { cellIds: [cellId] });
  return { cellId, expectedSourceHash: cells?.[0]?.sourceHash ?? '' };
}
