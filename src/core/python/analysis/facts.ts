import type { Trait } from '../traits.ts';
import type { Touch } from './touches.ts';
import type { Use } from './use.ts';

/** What a function does when it is called, which may be in a later cell. */
export interface Code {
  readonly names: Set<string>;
  readonly traits: Set<Trait>;
}

export interface Bind {
  /** The moment from which the name is sure to be bound, unless the cell fails. Absent where it may never be. */
  certainFrom?: number;
  /** How many places in the cell bind it. */
  count: number;
  /** The dotted path that it is imported from. */
  imported?: string;
  /** The dotted path that it is another name for, as in `table = lib.table`. */
  alias?: string;
  /** A statement that gives it the same value whatever came before: an import, a constant or a plain `def`. */
  statement?: string;
  /** Its value can't be changed. */
  constant?: boolean;
  /** Merely using its value changes it. */
  volatile?: boolean;
  /** The names whose objects it may share. */
  readonly shares: string[];
  /** For the result of a call, the names that went into it. */
  given?: readonly string[];
  /** The names in its strings that a query or a formula would look up. */
  mentions?: readonly string[];
  /** The kinds of statement for a database that its value spells out. */
  sql?: readonly Trait[];
  /** For a function, a class or a lambda. */
  code?: Code;
}

/** A call whose value is thrown away, so that it is there for what else it does. */
export interface BareCall {
  readonly path: string;
  /** The names whose objects it gets. */
  readonly given: readonly string[];
}

/** What a cell's source says by itself. */
export interface Facts {
  readonly source: string;
  readonly parses: boolean;
  /** The names that it takes from other cells, each with the moment of the first read. */
  readonly reads: ReadonlyMap<string, number>;
  readonly binds: ReadonlyMap<string, Readonly<Bind>>;
  readonly deletes: ReadonlySet<string>;
  /** For each global that it touches, its own too. */
  readonly uses: ReadonlyMap<string, Use>;
  /** The same, for the values that came from other cells: in `x = x.copy(); x[0] = 1` that one is only asked. */
  readonly inputUses: ReadonlyMap<string, Use>;
  /** The methods that it calls, by the global that they are called on. */
  readonly methods: ReadonlyMap<string, ReadonlySet<string>>;
  readonly bareCalls: readonly BareCall[];
  /** Where it seems to end in a result: the names whose objects that may share. */
  readonly result?: readonly string[];
  /** Where it may bind `_`, which is not among its `binds`. */
  readonly underscore?: Pick<Bind, 'statement'>;
  readonly touches: readonly Touch[];
  readonly traits: ReadonlySet<Trait>;
  /** All of its functions together. */
  readonly code: Code;
  /** The modules of its `from … import *`. */
  readonly stars: readonly string[];
  /** Each module that it imports, in full. */
  readonly modules: readonly string[];
  /** The seeding calls that come before any other call, as dotted paths. */
  readonly seedsFirst: readonly string[];
  /** Its statements, less comments and the imports that it doesn't use itself. */
  readonly body: string;
  /** What to call the cell, the best first. */
  readonly names: readonly string[];
}
