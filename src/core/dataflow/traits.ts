import type { Way } from '../python/analysis/touches.ts';
import type { Use } from '../python/analysis/use.ts';

export type Effect =
  | 'write files'
  | 'delete files'
  | 'use the network'
  | 'run a shell command'
  | 'install packages'
  | 'write to a database';

/**
 * Something that is true of a piece of code or of a value. Traits travel with values, so a cell has those of each
 * function that it can reach.
 */
export type Trait =
  /** It may read any global, as `eval` and `globals()` can. */
  | 'everything'
  /** It may bind any global, as `exec` can. */
  | 'anything'
  /** It turns values into text. */
  | 'formats'
  | 'seeds'
  /** It reads from a place that it is given, which may be an address. */
  | 'opens'
  | 'draws'
  /** It starts a figure of its own. */
  | 'opens-figure'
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
  | 'writes-sql'
  /** It runs a statement that it gets from elsewhere. */
  | 'unseen-sql'
  /** It holds a statement, which may be run elsewhere. */
  | `sql:${'reads' | 'writes'}`
  /** It calls a method that would change a database, such as `commit`. */
  | 'alters-database'
  | 'class'
  /** It may look up any class by its name, as unpickling does. */
  | 'finds-classes'
  /** It holds code from the notebook. */
  | 'code'
  /** It is a function or a class. */
  | 'function'
  /** Its functions remember things from call to call. */
  | 'keeps-state'
  | `library:${string}`
  | `effect:${Effect}`
  /** Of a setting. */
  | `sets:${string}`
  | `needs:${string}`
  /** It assigns to this dotted path, which may lie in a module. A last part of `[]` stands for the items. */
  | `stores:${string}`
  /** It calls this function, which may be a library's and add to a table of its own. */
  | `registers:${string}`
  /** A function binds this global. */
  | `binds:${string}`
  /** A function goes this far with this global. */
  | `uses:${Use}:${string}`
  /** A function goes this far with what it is given. */
  | `arguments:${Use}`
  /** A function does this to something in this global, or in what it is given. */
  | `touches:${Way}:${string}`
  /** A method of this name may write to something in its object. */
  | `touches-self:${string}`
  /** A function may give back part of this global, or of what it is given. */
  | `returns:${string}`
  | 'returns-argument'
  /** A method of this name changes its object. */
  | `method:${string}`;

/** What follows `kind:` in each of the traits that start so. */
export function detailsOf(traits: Iterable<Trait>, kind: string): string[] {
  const found: string[] = [];
  for (const trait of traits) {
    if (trait.startsWith(kind) && trait[kind.length] === ':') found.push(trait.slice(kind.length + 1));
  }
  return found;
}
