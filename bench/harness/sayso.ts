import { once } from 'node:events';
import type { Page } from 'playwright-core';
import type { Mode } from '../../src/core/approval/modes.ts';
import { hashSource } from '../../src/core/text.ts';
import { packagePath } from '../../src/system/package-root.ts';
import { type Agent, connectAgent } from './agent.ts';
import { BOOK, type Cell, FIRST_SOURCE, notebookText } from './notebooks.ts';
import { type Command, firstLineOf, launch, type Program } from './processes.ts';
import { type Stage, verify } from './stage.ts';
import { Tab } from './tab.ts';

export const CARD = '[aria-label="Approval request"]';
export const FIRST_CELL = { selector: '[data-cell-id="c0"] .cm-content[contenteditable=true]', text: FIRST_SOURCE };

const SCRIPT = packagePath('dist/server/sayso.js');

export interface SaysoOptions {
  readonly python: string;
  readonly mode?: Mode;
}

export interface Sayso extends Program {
  readonly link: string;
  /** As Ctrl-C does. */
  stop(): Promise<unknown>;
}

export function saysoCommand(...args: string[]): Command {
  return [process.execPath, SCRIPT, ...args];
}

export function serveFlags({ python, mode }: SaysoOptions): string[] {
  return ['--json', '--no-open', '--port=0', `--python=${python}`, ...(mode ? [`--mode=${mode}`] : [])];
}

/** Sayso reads a notebook that is `named` before it gives the link, which would be a head start in opening it. */
export async function startSayso(stage: Stage, options: SaysoOptions, named = '.'): Promise<Sayso> {
  const { profiles } = stage.conditions;
  const profiling = profiles
    ? ['--cpu-prof', `--cpu-prof-dir=${profiles}`, `--cpu-prof-name=${stage.name}-server.cpuprofile`]
    : [];
  const program = launch(stage, [process.execPath, ...profiling, SCRIPT, named, ...serveFlags(options)]);
  const stop = async () => program.child.kill() && once(program.child, 'exit');
  // Node writes a profile only where it ends in good order.
  if (profiles) stage.atEnd(stop);
  const link = new URL(JSON.parse(await firstLineOf(program)).url);
  link.searchParams.set('notebook', BOOK);
  return { ...program, stop, link: link.href };
}

export function connectToSayso(stage: Stage): Promise<Agent> {
  return connectAgent(stage, saysoCommand('mcp'));
}

export interface Served {
  readonly sayso: Sayso;
  readonly agent: Agent;
}

/** Sayso on a notebook of these cells, which an agent has open, with no page. */
export async function serveAgent(stage: Stage, cells: readonly Cell[], options: SaysoOptions): Promise<Served> {
  stage.write(BOOK, notebookText(cells));
  const sayso = await startSayso(stage, options);
  const agent = await connectToSayso(stage);
  await agent.call('jupyter_open_notebook', { path: BOOK });
  return { sayso, agent };
}

export interface Workplace extends Served {
  readonly tab: Tab;
  /** From the link to the first cell. */
  readonly openingMs: number;
}

/** Sayso on a notebook of these cells, which is open in a page, with an agent connected. */
export async function openWorkplace(stage: Stage, cells: readonly Cell[], options: SaysoOptions): Promise<Workplace> {
  stage.write(BOOK, notebookText(cells));
  const [sayso, tab] = await Promise.all([startSayso(stage, options), Tab.open(stage)]);
  const { ms: openingMs } = await tab.visit(sayso.link, FIRST_CELL);
  const agent = await connectToSayso(stage);
  await tab.calm();
  return { sayso, tab, agent, openingMs };
}

/** With the keyboard in any cell. */
export async function showLastCell({ keyboard }: Page): Promise<void> {
  await keyboard.press('Escape');
  await keyboard.press('End');
}

export function runAll(page: Page): Promise<void> {
  return page.getByRole('button', { name: 'Run all', exact: true }).click();
}

/** Runs the cells at these places to their end. */
export async function runCells({ call }: Agent, places: readonly number[], mayFail = false): Promise<void> {
  let result = await call('jupyter_run_cells', { cellIds: places.map((place) => `c${place}`), stopOnError: !mayFail });
  while (JSON.parse(result).status === 'running') result = await call('jupyter_wait');
  const { status } = JSON.parse(result);
  verify(status === 'ok' || (mayFail && status === 'error'), `A cell failed: ${result.slice(0, 500)}`);
}

/** The input of `jupyter_update_cell`. */
export function update(cellId: string, before: string, source: string): Record<string, unknown> {
  return { cellId, expectedSourceHash: hashSource(before), source };
}

/** From an agent's call to the frame that shows its card with this text. The agent then takes the call back. */
export async function timeCard(
  { tab, agent }: Workplace,
  edit: Record<string, unknown>,
  text: string,
): Promise<number> {
  const patience = new AbortController();
  const ask = (): void => {
    agent.call('jupyter_update_cell', edit, patience.signal).catch((error) => {
      if (!patience.signal.aborted) console.error(error);
    });
  };
  const ms = await tab.timeEffect(ask, { selector: CARD, text });
  patience.abort();
  await tab.page.locator(CARD).waitFor({ state: 'detached' });
  return ms;
}
