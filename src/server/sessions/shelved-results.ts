// The outputs that Undo goes back to are mostly those that a report shows as before. Large ones are stored once, on the
// shelf, and the log has only their key.

import type { OutputShelf } from '../../core/session/shelf.ts';
import type { StoredResult, TurnLine } from './stored-turn.ts';

/** In characters. Anything shorter would take more room as a file. */
const SHORTEST = 4096;

type Result = StoredResult & { readonly shelved?: string };

export function shelveResults(line: TurnLine, shelf: OutputShelf): TurnLine {
  return mapResults(line, (result) => {
    const shelved = JSON.stringify(result.outputs).length >= SHORTEST && shelf.keep(result.outputs);
    if (!shelved) return [result];
    shelf.hold(shelved);
    return [{ ...result, outputs: [], shelved }];
  });
}

/** A result whose file has gone is left out, as if it had never been kept. */
export function unshelveResults(line: TurnLine, shelf: OutputShelf): TurnLine {
  return mapResults(line, ({ shelved, ...result }) => {
    if (shelved === undefined) return [result];
    shelf.hold(shelved);
    const outputs = shelf.read(shelved);
    return outputs ? [{ ...result, outputs }] : [];
  });
}

function mapResults(line: TurnLine, map: (result: Result) => Result[]): TurnLine {
  const inChange = <Each extends { readonly results?: readonly Result[] }>(change: Each): Each => ({
    ...change,
    results: change.results?.flatMap(map),
  });
  if ('turn' in line) return { turn: { ...line.turn, undone: line.turn.undone?.map(inChange) } };
  return { step: { ...line.step, change: inChange(line.step.change), undone: line.step.undone?.map(inChange) } };
}
