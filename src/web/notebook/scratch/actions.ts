import { sameJson } from '../../../core/json.ts';
import type { Params } from '../../../protocol/calls.ts';
import { attempt, report } from '../../attempt.ts';
import { call, onEvent, useConnection } from '../../connection.ts';
import { insertCellsUnder } from '../actions/cells.ts';
import { askBeforeRun } from '../actions/running.ts';
import type { Notebook } from '../state/notebook.ts';
import { refocus } from '../state/selection.ts';
import { useTabs } from '../state/tabs.ts';
import { endTyping } from '../state/typing.ts';
import { type ScratchState, scratchOf } from './store.ts';

const LOST = 'The connection was lost, and with it the rest of the output.';

onEvent('scratch', ({ key, ...result }) => {
  const notebook = useTabs.getState().tabs.find(({ id }) => id === key);
  if (!notebook) return;
  scratchOf(notebook).setState((old) => {
    // An output that stays the same object isn't drawn again.
    const earlier = old.result?.outputs ?? [];
    const outputs = result.outputs.map(
      (output, index) => (sameJson(output, earlier[index]) && earlier[index]) || output,
    );
    // A question must not wait out of sight.
    return { result: { ...result, outputs }, isOpen: old.isOpen || result.input !== undefined };
  });
});

useConnection.subscribe(({ status }) => {
  for (const store of status === 'open' ? [] : useTabs.getState().tabs.map(scratchOf)) {
    const state = store.getState();
    if (isBusy(state)) store.setState({ result: { state: 'over', outputs: state.result?.outputs ?? [], note: LOST } });
  }
});

export const sourceOf = ({ editor }: ScratchState): string => editor?.doc.toString() ?? '';
export const isBusy = ({ result }: ScratchState): boolean => result !== null && result.state !== 'over';

export function runScratch(
  notebook: Notebook,
  answer?: Pick<Params<'scratch.run'>, 'confirm' | 'rememberCostly'>,
): void {
  const state = scratchOf(notebook).getState();
  const source = sourceOf(state);
  if (source.trim() === '' || isBusy(state)) return;
  endTyping();
  call('scratch.run', { path: notebook.path, key: notebook.id, source, ...answer }).then(
    (prompt) => prompt && askBeforeRun(notebook, prompt, (given) => runScratch(notebook, given)),
    report,
  );
}

export function stopScratch({ id }: Notebook): void {
  void attempt('scratch.stop', { key: id });
}

export function closeScratch(notebook: Notebook): void {
  scratchOf(notebook).setState({ isOpen: false });
  refocus(notebook);
}

/** The cell goes at the end, where the code ran. It is not run again unasked. */
export function keepScratch(notebook: Notebook): void {
  const [store, { order }] = [scratchOf(notebook), notebook.state];
  insertCellsUnder(notebook, order.at(-1) ?? null, [{ type: 'code', source: sourceOf(store.getState()) }]);
  if (notebook.state.order !== order) store.setState({ isOpen: false, editor: null, result: null });
}
