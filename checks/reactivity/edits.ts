import { descendants, type Parse } from '../../src/core/python/analysis/syntax.ts';
import { hashSource } from '../../src/core/text.ts';
import { type Action, sourcesAfter } from './live-notebook.ts';
import { freshRun, type Place } from './reference.ts';

export interface Dice {
  /** A whole number from 0 up to but not including `limit`. */
  below(limit: number): number;
  pick<T>(items: readonly T[]): T | undefined;
}

export function seededDice(seed: string): Dice {
  let throws = 0;
  const below = (limit: number) => Number.parseInt(hashSource(`${seed} ${throws++}`).slice(0, 8), 16) % limit;
  return { below, pick: (items) => items[below(items.length || 1)] };
}

/** Changes a number, else drops or doubles a statement. */
function rewrite(source: string, dice: Dice, parse: Parse): string | undefined {
  const { root } = parse(source);
  const numbers = new Set(
    [...descendants(root)].flatMap(({ type, text }) => (/^(integer|float)$/.test(type) ? text : [])),
  );
  const code = source.replace(/#.*/g, (comment) => ' '.repeat(comment.length));
  const place = dice.pick(
    [...code.matchAll(/(?<![\w."'])\d+(\.\d+)?(?![\w."'])/g)].filter(([text]) => numbers.has(text)),
  );
  if (place && dice.below(4) > 0) {
    const changed = place[1] ? (Number(place[0]) * 0.5).toFixed(4) : String(Number(place[0]) + 1);
    return source.slice(0, place.index) + changed + source.slice(place.index + place[0].length);
  }
  const statement = dice.pick(root.children.filter(({ type }) => type !== 'ERROR'))?.text;
  if (!statement) return undefined;
  return source.replace(statement, () =>
    root.children.length > 1 && dice.below(2) ? '' : `${statement}\n${statement}`,
  );
}

function propose(sources: readonly string[], dice: Dice, parse: Parse): Action | undefined {
  const cell = dice.below(sources.length);
  const kind = dice.pick(['edit', 'edit', 'edit', 'run', 'delete', 'move'] as const);
  if (kind === 'run' || kind === 'delete') return { do: kind, cell };
  if (kind === 'move') {
    const to = cell + (dice.pick([-3, -2, -1, 1, 2, 3]) ?? 1);
    return to >= 0 && to < sources.length ? { do: 'move', cell, to } : undefined;
  }
  const source = rewrite(sources[cell] ?? '', dice, parse);
  return source === undefined ? undefined : { do: 'edit', cell, source };
}

function undo(action: Action, before: readonly string[]): Action {
  if (action.do === 'move') return { do: 'move', cell: action.to, to: action.cell };
  return { do: action.do === 'delete' ? 'insert' : 'edit', cell: action.cell, source: before[action.cell] ?? '' };
}

/** Changes that build on each other. One that breaks a cell is taken back by the next, as a person would. */
export async function makeActions(
  start: readonly string[],
  count: number,
  dice: Dice,
  parse: Parse,
  place: Place,
): Promise<Action[]> {
  const errorsIn = async (sources: readonly string[]) =>
    (await freshRun(sources, place))?.filter((text) => /![A-Z]\w+$/m.test(text)).length;
  const actions: Action[] = [];
  let sources = start;
  while (actions.length < count && sources.length > 0) {
    const action = propose(sources, dice, parse);
    const next = action && sourcesAfter(sources, action);
    const errors = next && (await errorsIn(next));
    if (!action || !next || errors === undefined) continue;
    actions.push(action);
    if (errors > ((await errorsIn(sources)) ?? 0)) actions.push(undo(action, sources));
    else sources = next;
  }
  return actions;
}
