import { messageOf } from '../../core/errors.ts';
import { Scratch } from '../../core/running/scratch.ts';
import type { Run, Runner } from '../../core/running/types.ts';
import type { Cards } from '../../core/session/cards.ts';
import { runForPerson } from '../../core/session/person-run.ts';
import type { Handlers, Method } from '../../protocol/calls.ts';
import type { ScratchView } from '../../protocol/notebook.ts';
import type { Page } from '../page.ts';
import type { Shared } from './page-notebooks.ts';

export type ScratchMethod = Extract<Method, `scratch.${string}`>;

const PACE_MS = 50;

interface Scratching {
  readonly scratch: Scratch;
  readonly run: Run;
  readonly runner: Runner;
}

/** Runs the scratch cells of one connection of a page. Only that page sees what they show. */
export function scratchHandlers(page: Page, { workspace, views }: Shared, cards: Cards): Handlers<ScratchMethod> {
  /** By the page's key for a scratch cell, its last run. It holds the outputs, whose addresses last as long as they do. */
  const latest = new Map<string, Scratching>();
  let isConnected = true;

  function follow(key: string, scratching: Scratching): void {
    const { scratch, run, runner } = scratching;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const send = (): void => {
      timer = undefined;
      if (latest.get(key) !== scratching || !isConnected) dropIfAsking(scratching);
      else if (page.isBehind) sendSoon();
      else page.send('scratch', { key, ...viewOf(scratching, views) });
    };
    const sendSoon = (): void => {
      timer ??= setTimeout(send, PACE_MS);
    };
    latest.set(key, scratching);
    scratch.resultChanged.on(sendSoon);
    const stop = runner.statusChanged.on(sendSoon);
    run.done
      .catch((error: unknown) => page.send('toast', { text: messageOf(error) }))
      .finally(() => {
        stop();
        clearTimeout(timer);
        send();
      });
    send();
  }

  page.disconnected.on(() => {
    isConnected = false;
    latest.forEach(dropIfAsking);
  });

  return {
    'scratch.run': async ({ path, key, source, confirm, rememberCostly }) => {
      const notebook = await workspace.openForPerson(path);
      const scratch = new Scratch(source);
      const outcome = runForPerson(notebook, { cells: [], scratch, confirm, rememberCostly }, cards);
      if ('prompt' in outcome) return outcome.prompt;
      follow(key, { scratch, run: outcome.run, runner: notebook.runner });
      return null;
    },
    'scratch.stop': ({ key }) => latest.get(key)?.run.cancel(),
  };
}

/** With no one left to answer, its question would hold up every later run. */
function dropIfAsking({ scratch, run, runner }: Scratching): void {
  if (runner.status(scratch.cell.id).input) run.cancel().catch(console.error);
}

function viewOf({ scratch, run, runner }: Scratching, views: Shared['views']): ScratchView {
  const outputs = scratch.flush().outputs.map((output) => views.output(output));
  if (run.status === 'running') {
    const { state, input } = runner.status(scratch.cell.id);
    return { state: state === 'queued' ? state : 'running', outputs, input };
  }
  const failed = run.ran.find(({ cellId, status }) => status === 'error' && cellId !== scratch.cell.id);
  const hasRun = run.ran.some(({ cellId }) => cellId === scratch.cell.id);
  const note = failed && !hasRun ? `“${runner.name(failed.cellId)}” had to run first, and failed.` : undefined;
  return { state: 'over', outputs, note: run.reason ?? note };
}
