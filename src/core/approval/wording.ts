import { counted } from '../text.ts';
import type { Card, ShownChange, Subject } from './card.ts';
import { describeGrants, isNotebookNeed, type Proposal } from './decide.ts';
import type { Mode } from './modes.ts';
import type { Settled } from './queue.ts';
import { describeRule } from './rule.ts';

export const VERBS: Record<ShownChange['kind'], string> = {
  add: 'Add',
  edit: 'Edit',
  delete: 'Delete',
  move: 'Move',
  fold: 'Fold',
  unfold: 'Unfold',
};

export interface Wording {
  /** A step's line; with a question mark, a card's question. */
  readonly title: string;
  readonly acceptLabel: string;
}

export function wordSubject(subject: Subject): Wording {
  switch (subject.kind) {
    case 'cells':
      return wordCells(subject);
    case 'kernel':
      return worded(subject.action === 'restart' ? 'Restart' : 'Interrupt', 'the kernel');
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
      return { title: subject.title, acceptLabel: 'Allow' };
    case 'plan':
      return worded('Start', 'on this plan');
  }
}

/** What "Always this session" would do on this proposal's card. */
export function wordAlways({ needs, machine }: Proposal, mode: Mode): Card['always'] {
  if (machine) {
    const { offer } = machine;
    return offer && { covers: `Stops asking about ${describeRule(offer)}.`, inFolder: offer.kind !== 'file' };
  }
  const grants = needs.filter(isNotebookNeed);
  if (grants.length === 0) return null;
  const covers =
    mode === 'ask'
      ? 'Switches this session to Auto, where changes and runs no longer ask.'
      : `Stops asking before ${describeGrants(grants)} in this session.`;
  return { covers, inFolder: false };
}

function worded(verb: string, object: string): Wording {
  return { title: `${verb} ${object}`, acceptLabel: verb };
}

function wordCells({ changes, plan }: Extract<Subject, { kind: 'cells' }>): Wording {
  const named = plan?.cells.filter(({ role }) => role === 'named') ?? [];
  const [first] = changes;
  if (!first) return named.length > 0 ? worded('Run', nameCells(named)) : worded('Leave', 'the cells as they are');

  const verb = changes.every(({ kind }) => kind === first.kind) ? VERBS[first.kind] : 'Change';
  const change = worded(verb, nameCells(changes));
  if (named.length === 0) return change;

  const changed = new Set(changes.map(({ cellId }) => cellId));
  const runsTheSame = named.length === changed.size && named.every(({ cellId }) => changed.has(cellId));
  const object = runsTheSame ? (named.length === 1 ? 'it' : 'them') : nameCells(named);
  return { title: `${change.title} and run ${object}`, acceptLabel: `${verb} and run` };
}

function nameCells(cells: readonly { cellId: string; name: string }[]): string {
  const names = [...new Map(cells.map(({ cellId, name }) => [cellId, quoted(name)])).values()];
  return names.length <= 2 && names[0] !== names[1] ? names.join(' and ') : counted(names.length, 'cell');
}

/** A name from a comment or a heading would otherwise read as part of the question. */
function quoted(name: string): string {
  return /^(\S+|(hidden )?cell \d+)$/.test(name) ? name : `“${name}”`;
}

/** For the person, whose answer came after the request had been settled. */
export function wordLateAnswer(settled: Settled | undefined): string {
  if (!settled) return 'That request was no longer waiting, so your answer changed nothing.';
  const { card, settlement } = settled;
  const outcome = { withdrawn: 'withdrawn', deny: 'denied', allow: 'allowed', start: 'started', joined: 'allowed' };
  return `“${card.question}” had been ${outcome[settlement.kind]} already, so your answer changed nothing.`;
}
