import { messageOf } from '../core/errors.ts';
import { counted } from '../core/text.ts';
import { FromTheTop, type Outcome } from './headless/from-the-top.ts';
import { openNotebook } from './headless/notebook.ts';
import { prepareSave } from './headless/saving.ts';
import { catchSignals } from './headless/signals.ts';
import { harmless, note, print } from './headless/terminal.ts';
import { wordSkipped } from './headless/wording.ts';
import type { Options } from './options.ts';

/** `sayso run`. Gives the exit code, and throws if it can't start. */
export async function runNotebook(name: string, options: Options & { readonly output?: string }): Promise<number> {
  const notebook = await openNotebook(name, options);
  const save = await prepareSave(notebook, options.output);
  const stopping = catchSignals();
  const run = new FromTheTop(notebook, { stopping });
  const outcome = await run.run().catch(async (error: unknown) => {
    await run.end();
    throw error;
  });
  const [, saving] = await Promise.allSettled([run.end(), save()]);

  tellOf(name, outcome);
  if (saving.status === 'rejected') note(messageOf(saving.reason));
  else if (process.stdout.isTTY)
    await print(harmless(`Ran ${counted(outcome.ran.length, 'cell')}, and saved ${options.output ?? name}.\n`));
  if (outcome.halt?.kind === 'signal') return stopping.reason;
  return outcome.halt || saving.status === 'rejected' ? 1 : 0;
}

function tellOf(name: string, { skipped, halt, unreached }: Outcome): void {
  if (skipped.length > 0) note(`${name}: ${wordSkipped(skipped)}`);
  if (!halt) return;
  if (halt.traceback?.length) process.stderr.write(`${harmless(halt.traceback.join('\n'))}\n\n`);
  note(`${name}: ${halt.message}`);
  if (unreached.length > 0)
    note(`${counted(unreached.length, 'cell')} did not run. Any earlier outputs there are kept.`);
}
