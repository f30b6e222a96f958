import { interned } from '../interned.ts';
import type { Touch } from './analysis/touches.ts';
import type { Use } from './analysis/use.ts';

/**
 * Something that is true of a piece of code or of a value. Traits travel with values, so a cell has those of each
 * function that it can reach.
 */
export type Trait = Flag | Detail;

export type Effect =
  | 'write files'
  | 'delete files'
  | 'use the network'
  | 'run a shell command'
  | 'install packages'
  | 'write to a database';

export type Flag =
  /** It may read any global, as `eval` and `globals()` can. */
  | 'everything'
  /** It may bind any global, as `exec` can. */
  | 'anything'
  /** It turns values into text. */
  | 'formats'
  | 'seeds'
  | 'draws'
  /** It shows or saves what it is given, and leaves that as it was. */
  | 'shows'
  /** It reads from a place that it is given, which may be an address. */
  | 'opens'
  /** It asks for files' sizes or times. */
  | 'sizes-files'
  /** It prepares the kernel in a way that isn't followed, as by adding to `sys.path`. */
  | 'setup'
  /** Merely using it changes it, as with an iterator. */
  | 'volatile'
  /** It stands for something outside the kernel. Changes to it reach its readers, but are never undone. */
  | 'external'
  /** It is so big that the helper has not reached all of its objects. */
  | 'hides'
  /** It is, or opens, a database on disk or on a server. */
  | 'stored-database'
  /** A connection that doesn't show whether it was written through. */
  | 'database'
  /** It reads from such a connection. */
  | 'database-view'
  /** It holds the rows of its last query. */
  | 'cursor'
  | 'queries'
  | 'reads-sql'
  | 'writes-sql'
  /** It runs a statement that it gets from elsewhere. */
  | 'unseen-sql'
  /** It holds a statement, which may be run elsewhere. */
  | 'holds-reading-sql'
  | 'holds-writing-sql'
  /** It calls a method that would change a database, such as `commit`. */
  | 'alters-database'
  /** A thread, a future or a task. To wait for it is to change what it works on. */
  | 'thread'
  /** It hands work to other processes, whose files the helper doesn't see. */
  | 'workers'
  /** What it does depends on a condition, so one run doesn't show all that it can do. */
  | 'branches'
  | 'class'
  /** It may look up any class by its name, as unpickling does. */
  | 'finds-classes'
  /** It holds code from the notebook. */
  | 'code'
  /** It is a function or a class. */
  | 'function'
  /** Its functions remember things from call to call. */
  | 'keeps-state'
  /** A function may give back part of what it is given. */
  | 'returns-argument'
  /** It reads one of IPython's names for earlier results, such as `_`. */
  | 'reads-results'
  /** It is such a result. */
  | 'result'
  /** It is what a cell has bound to `_`. */
  | 'underscore';

/** What each kind of detail is about. */
interface Details {
  /** The top-level package that it comes from, or leads to. */
  library: string;
  effect: Effect;
  /** A setting, by its name. */
  sets: string;
  needs: string;
  /** It starts one of its own in place of this current object of a library's. */
  renews: string;
  /** It assigns to this dotted path, which may lie in a module. A last part of `[]` stands for the items. */
  stores: string;
  /** It calls this function, which may be a library's and add to a table of its own. */
  registers: string;
  /** It calls this function, which may be a library's and set an option or a seed there. */
  configures: string;
  /** A function imports this dotted path. */
  imports: string;
  /** It spells out this text, which may be a path. A `*` stands for a part that is filled in. */
  text: string;
  /** It is a query that names this table, which may be a frame among the globals. */
  table: string;
  /** It is a connection to the database in this file. */
  'database-file': string;
  /** A function binds this global. */
  binds: string;
  /** A function goes this far with this global. */
  uses: { readonly name: string; readonly use: Use };
  /** A function goes this far with what it is given. */
  arguments: Use;
  /** A function does this to something in a global, or in what it is given. */
  touches: Touch;
  /** A method of this name may write to something in its object. */
  'touches-self': string;
  /** A function may give back part of this global. */
  returns: string;
  /** A method of this name changes its object. */
  method: string;
}

interface Detail<Kind extends keyof Details = keyof Details> {
  readonly kind: Kind;
  readonly about: Details[Kind];
}

const detailsByKind = interned(() => new Map<unknown, Detail>());

/** Equal details are one object, so that a set holds each once. */
export function detail<Kind extends keyof Details>(kind: Kind, about: Details[Kind]): Trait {
  const [known, key] = [detailsByKind(kind), typeof about === 'object' ? JSON.stringify(about) : about];
  const found = known.get(key) ?? { kind, about };
  known.set(key, found);
  return found;
}

export function detailsOf<Kind extends keyof Details>(traits: Iterable<Trait>, kind: Kind): Details[Kind][] {
  const found: Details[Kind][] = [];
  for (const trait of traits)
    if (typeof trait !== 'string' && trait.kind === kind) found.push(trait.about as Details[Kind]);
  return found;
}

/** As the helper writes one: a flag, or a detail's kind with a name. */
export type SentTrait = Flag | readonly ['library' | 'needs' | 'method' | 'table' | 'database-file', string];

export function receivedTrait(sent: SentTrait): Trait {
  return typeof sent === 'string' ? sent : detail(...sent);
}
