import { descendants, type Parse } from '../../src/core/python/analysis/syntax.ts';
import { hashSource } from '../../src/core/text.ts';
import { type Action, sourcesAfter } from './live-notebook.ts';
import { changeFile, type Files, PACKAGE_FILE } from './outside.ts';
import { freshRun, type Place, type Project } from './reference.ts';

/** `restart` is the kernel's and `reopen` is Sayso's. Each is followed by a run of that cell. */
export type Change =
  | Action
  | { readonly do: 'restart' | 'reopen'; readonly cell: number }
  | { readonly do: 'write'; readonly path: string; readonly text: string; readonly isUnread?: true };

export function isRestart(change: Change): change is Extract<Change, { do: 'restart' | 'reopen' }> {
  return change.do === 'restart' || change.do === 'reopen';
}

export function projectAfter({ sources, files }: Project, change: Change): Project {
  if (change.do === 'write')
    return { sources, files: change.isUnread ? files : { ...files, [change.path]: change.text } };
  return { sources: isRestart(change) ? sources : sourcesAfter(sources, change), files };
}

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

export function pickNumber(source: string, dice: Dice, parse: Parse): RegExpExecArray | undefined {
  const nodes = [...descendants(parse(source).root)];
  const numbers = new Set(nodes.flatMap(({ type, text }) => (/^(integer|float)$/.test(type) ? text : [])));
  const code = source.replace(/#.*/g, (comment) => ' '.repeat(comment.length));
  return dice.pick([...code.matchAll(/(?<![\w."'])\d+(\.\d+)?(?![\w."'])/g)].filter(([text]) => numbers.has(text)));
}

export function changeNumber(number: string): string {
  return number.includes('.') ? (Number(number) * 0.5).toFixed(4) : String(Number(number) + 1);
}

/** Changes a number, else drops or doubles a statement. */
function rewrite(source: string, dice: Dice, parse: Parse): string | undefined {
  const { root } = parse(source);
  const place = pickNumber(source, dice, parse);
  if (place && dice.below(4) > 0)
    return source.slice(0, place.index) + changeNumber(place[0]) + source.slice(place.index + place[0].length);
  const statement = dice.pick(root.children.filter(({ type }) => type !== 'ERROR'))?.text;
  if (!statement) return undefined;
  return source.replace(statement, () =>
    root.children.length > 1 && dice.below(2) ? '' : `${statement}\n${statement}`,
  );
}

/** With no `files`, only cells change. */
function propose(sources: readonly string[], files: Files | undefined, dice: Dice, parse: Parse): Change | undefined {
  const cell = dice.below(sources.length);
  const outside =
    files && dice.pick(['write', 'write', 'write', 'bystander', 'restart', undefined, undefined] as const);
  if (outside === 'restart') return { do: 'restart', cell };
  if (outside === 'bystander') return { do: 'write', path: 'inputs/unread.txt', text: String(cell), isUnread: true };
  if (outside) {
    const [path, text] = dice.pick(Object.entries(files ?? {}).filter(([path]) => path !== PACKAGE_FILE)) ?? [];
    return path && text ? { do: 'write', path, text: changeFile(text) } : undefined;
  }
  const kind = dice.pick(['edit', 'edit', 'edit', 'run', 'delete', 'move'] as const);
  if (kind === 'run' || kind === 'delete') return { do: kind, cell };
  if (kind === 'move') {
    const to = cell + (dice.pick([-3, -2, -1, 1, 2, 3]) ?? 1);
    return to >= 0 && to < sources.length ? { do: 'move', cell, to } : undefined;
  }
  const source = rewrite(sources[cell] ?? '', dice, parse);
  return source === undefined ? undefined : { do: 'edit', cell, source };
}

function undo(action: Change, { sources: before, files }: Project): Change {
  if (action.do === 'write') return { ...action, text: files?.[action.path] ?? '' };
  if (action.do === 'move') return { do: 'move', cell: action.to, to: action.cell };
  return { do: action.do === 'delete' ? 'insert' : 'edit', cell: action.cell, source: before[action.cell] ?? '' };
}

/** How many cells fail in a run from the top. Nothing if that doesn't get through. */
export async function errorsIn(project: Project, place: Place): Promise<number | undefined> {
  return (await freshRun(project, place))?.filter((text) => /![A-Z]\w+$/m.test(text)).length;
}

/**
 * Changes that build on each other. One that breaks a cell is taken back by the next, as a person would. `forStore`
 * adds restarts, and takes back others too, so that earlier values are wanted again. It ends with an upgrade.
 */
export async function makeChanges(
  start: Project,
  count: number,
  dice: Dice,
  parse: Parse,
  place: Place,
  forStore = false,
): Promise<Change[]> {
  const changes: Change[] = [];
  let project = start;
  while (changes.length < count && project.sources.length > 0) {
    const change = propose(project.sources, project.files, dice, parse);
    const next = change && projectAfter(project, change);
    const errors = next && (await errorsIn(next, place));
    if (!change || !next || errors === undefined) continue;
    changes.push(change);
    const isRegretted = forStore && !isRestart(change) && change.do !== 'run' && dice.below(3) === 0;
    if (isRegretted || errors > ((await errorsIn(project, place)) ?? 0)) changes.push(undo(change, project));
    else project = next;
    const restart = forStore && dice.pick(['restart', 'reopen', undefined, undefined] as const);
    if (restart) changes.push({ do: restart, cell: dice.below(project.sources.length) });
  }
  if (forStore) changes.push({ do: 'write', path: PACKAGE_FILE, text: changeFile(start.files?.[PACKAGE_FILE] ?? '') });
  return changes;
}
