import type { CellType } from '../notebook/cell.ts';
import type { Warning } from '../report/report.ts';
import type { RunPlan, UnboundName } from '../running/types.ts';
import { counted } from '../text.ts';
import type { OfferedChange } from './amendment.ts';
import { listNames, type Phrase, plain } from './phrase.ts';

/** One change to a cell, as a card, a banner or a step shows it. */
export interface ShownChange {
  readonly kind: 'add' | 'edit' | 'delete' | 'move' | 'fold' | 'unfold';
  readonly cellId: string;
  readonly cellType: CellType;
  readonly name: string;
  /** The source before and after; empty where the cell doesn't exist. */
  readonly before: string;
  readonly after: string;
  /** For an add or a move: the existing cell that it goes under (null for the top), and that in words. */
  readonly place?: { readonly after: string | null; readonly text: string };
}

export interface CellsSubject {
  readonly kind: 'cells';
  readonly notebookPath: string;
  /** That of the notebook's code cells. */
  readonly language?: string;
  /** Those that a yes covers, with the person's amendments. */
  readonly changes: readonly ShownChange[];
  /** The agent's own, where the person has amended any. */
  readonly offered?: readonly OfferedChange[];
  /** What the amendments leave undefined, each with the name of the first cell that uses it. */
  readonly unbound?: readonly (UnboundName & { readonly name: string })[];
  /** The first few files whose change has made cells of the plan stale. */
  readonly changedFiles?: readonly string[];
  /** The agent's changes are already in the notebook, and only the run waits. */
  readonly applied: boolean;
  readonly plan: RunPlan | null;
}

/** The warnings of a step that has run. */
export interface Found {
  /** Its title. */
  readonly step: string;
  readonly warnings: readonly Warning[];
  /** Of their cells, by id. */
  readonly names: Readonly<Record<string, string>>;
}

export type Subject =
  | CellsSubject
  | { readonly kind: 'kernel'; readonly notebookPath: string; readonly action: 'interrupt' | 'restart' }
  | {
      readonly kind: 'install';
      readonly notebookPath: string;
      readonly packages: readonly string[];
      readonly command: string;
      readonly into: string;
    }
  | { readonly kind: 'create'; readonly path: string }
  /** `before` is null for a new file. */
  | { readonly kind: 'file'; readonly path: string; readonly before: string | null; readonly after: string }
  | { readonly kind: 'command'; readonly command: string; readonly description?: string }
  | { readonly kind: 'web'; readonly url: string }
  | { readonly kind: 'read'; readonly path: string; readonly holdsSecrets?: boolean }
  /** Of all files below `path`, or those that match `glob`. */
  | {
      readonly kind: 'search';
      readonly path: string;
      readonly of: 'text' | 'names';
      readonly pattern: string;
      readonly glob?: string;
    }
  /** A tool of the agent's own that fits no other kind. */
  | { readonly kind: 'other'; readonly title: string; readonly detail: string }
  | ({ readonly kind: 'keep'; readonly notebookPath: string } & Found)
  /** `name` is its cell's, unless that has been deleted. */
  | {
      readonly kind: 'comment';
      readonly notebookPath: string;
      readonly action: keyof typeof COMMENT_VERBS;
      readonly name?: string;
      readonly message?: string;
    }
  | { readonly kind: 'plan'; readonly markdown: string };

/** A waiting request, as the person sees it. */
export interface Card {
  readonly id: string;
  /** Goes up when what it shows changes. A yes to an older version is refused. */
  readonly version: number;
  readonly sessionId: string;
  readonly agentName: string;
  /** Such as "Edit fit and run it?". */
  readonly question: string;
  /** The orange button, such as "Edit and run". */
  readonly acceptLabel: string;
  /** What "Always this session" would cover, as a sentence; null where it isn't offered. */
  readonly always: { readonly covers: string; readonly inFolder: boolean } | null;
  readonly subject: Subject;
  /** In the agent's own words. */
  readonly why?: string;
  /** The person has since edited one of its cells, so a yes would fail and their text stand. */
  readonly outdated?: boolean;
}

export type Answer =
  /** `rememberCostly` extends the yes to later runs in which the card's costly cells must run first. */
  | { readonly kind: 'allow'; readonly scope: 'once' | 'session' | 'folder'; readonly rememberCostly?: boolean }
  /** On a plan card, this is Keep planning. `sendsTry` is the id of a try whose report goes with it. */
  | { readonly kind: 'deny'; readonly reason: string | null; readonly sendsTry?: string }
  | { readonly kind: 'start'; readonly mode: 'ask' | 'auto' };

/** Whether a yes would run cells, as things stand. Only such a card can be tried. */
export function wouldRunCode({ subject, outdated }: Card): boolean {
  return subject.kind === 'cells' && !outdated && Boolean(subject.plan?.cells.length);
}

export const VERBS: Record<ShownChange['kind'], string> = {
  add: 'Add',
  edit: 'Edit',
  delete: 'Delete',
  move: 'Move',
  fold: 'Fold',
  unfold: 'Unfold',
};

const COMMENT_VERBS = {
  create: 'Comment on',
  reply: 'Reply to a comment on',
  resolve: 'Resolve a comment on',
  reopen: 'Reopen a comment on',
};

interface Wording {
  /** A step's line; with a question mark, a card's question. */
  readonly title: string;
  /** The same, for a view that sets cells' names apart. */
  readonly phrase: Phrase;
  readonly acceptLabel: string;
}

export function wordSubject(subject: Subject): Wording {
  switch (subject.kind) {
    case 'cells':
      return wordCells(subject);
    case 'kernel':
      return worded(subject.action === 'restart' ? 'Restart' : 'Interrupt', 'the kernel');
    case 'install':
      return worded(
        'Install',
        subject.packages.length > 3 ? counted(subject.packages.length, 'package') : subject.packages.join(', '),
      );
    case 'create':
      return worded('Create', subject.path);
    case 'file':
      return worded(subject.before === null ? 'Create' : 'Edit', subject.path);
    case 'command':
      return worded('Run', /^.{1,60}$/.test(subject.command) ? subject.command : 'a command');
    case 'web':
      return worded('Fetch', URL.canParse(subject.url) ? `a page from ${new URL(subject.url).host}` : 'a page');
    case 'read':
      return worded('Read', subject.path);
    case 'search':
      return worded('Search', subject.path);
    case 'other':
      return labelled('Allow', subject.title);
    case 'comment':
      return worded(COMMENT_VERBS[subject.action], subject.name ? { name: subject.name } : 'a deleted cell');
    case 'keep':
      return worded('Keep', 'this');
    case 'plan':
      return worded('Start', 'on this plan');
  }
}

function worded(verb: string, ...object: Phrase): Wording {
  // The button named Edit opens the editor, and never says yes.
  return labelled(verb === VERBS.edit ? 'Accept' : verb, `${verb} `, ...object);
}

function labelled(acceptLabel: string, ...phrase: Phrase): Wording {
  return { title: plain(phrase), phrase, acceptLabel };
}

function wordCells({ changes, offered, plan }: CellsSubject): Wording {
  const named = plan?.cells.filter(({ role }) => role === 'named') ?? [];
  if (named[0]?.isScratch) return labelled('Run', 'Evaluate ', nameCode(named[0].source));
  if (plan?.restarts) return labelled('Restart and run', 'Restart the kernel and run ', ...nameCells(named));
  const [first] = changes;
  if (!first && named.length > 0) return worded('Run', ...nameCells(named));
  if (!first) return labelled(offered ? 'Accept' : 'Leave', 'Leave the cells as they are');

  const verb = changes.every(({ kind }) => kind === first.kind) ? VERBS[first.kind] : 'Change';
  const change = worded(verb, ...nameCells(changes));
  if (named.length === 0) return change;

  const changed = new Set(changes.map(({ cellId }) => cellId));
  const runsTheSame = named.length === changed.size && named.every(({ cellId }) => changed.has(cellId));
  const object = runsTheSame ? [named.length === 1 ? 'it' : 'them'] : nameCells(named);
  return labelled(`${verb} and run`, ...change.phrase, ' and run ', ...object);
}

function nameCode(source: string): Phrase[number] {
  const lines = source.trim().split('\n');
  return lines.length === 1 && source.length <= 60
    ? { name: source.trim() }
    : `${counted(lines.length, 'line')} of code`;
}

export function nameCells(cells: readonly { cellId: string; name: string }[]): Phrase {
  const distinct = [...new Map(cells.map((cell) => [cell.cellId, cell])).values()];
  return distinct.length <= 2 ? listNames(distinct) : [counted(distinct.length, 'cell')];
}
