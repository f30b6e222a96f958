import { addAll } from '../../lists.ts';
import { detail, type Trait } from '../traits.ts';
import type { Bind, Code, Facts } from './facts.ts';
import { traitsOfImport } from './signs.ts';
import { further, through, Use } from './use.ts';

export function newCode(): Code {
  return { names: new Set(), traits: new Set() };
}

type Binding = Partial<Omit<Bind, 'certainFrom' | 'count'>> & { readonly inLoop?: boolean };

/** One of Python's scopes, as the walk passes through it in the order of running. */
export abstract class Scope {
  /** The names that are sure to be bound at this point. The walk saves and restores this around branches. */
  certain = new Set<string>();
  abstract readonly traits: Set<Trait>;
  abstract use(name: string, use: Use, method?: string): void;
  abstract bind(name: string, binding?: Binding): void;

  unbind(name: string): void {
    this.bind(name);
    this.certain.delete(name);
  }

  declare(_kind: 'global' | 'nonlocal', _name: string): void {}

  /** Where a function that is defined here finds its free names. */
  get outer(): Scope {
    return this;
  }

  /** Where `:=` binds. */
  get statementScope(): Scope {
    return this;
  }
}

/** The notebook's globals. `_` is never among its `binds`, as IPython binds that too. See results.ts. */
export class CellScope extends Scope {
  readonly traits = new Set<Trait>();
  readonly reads = new Map<string, number>();
  readonly binds = new Map<string, Bind>();
  readonly deletes = new Set<string>();
  readonly uses = new Map<string, Use>();
  readonly inputUses = new Map<string, Use>();
  readonly methods = new Map<string, Set<string>>();
  readonly code = newCode();
  underscore: Facts['underscore'];
  readonly #loopTargets = new Set<string>();
  /** Names that a function which was already used may call. */
  readonly #awaited = new Set<string>();
  #moment = 0;

  use(name: string, use: Use, method?: string): void {
    if (name === '_' && this.certain.has(name)) return;
    this.uses.set(name, further(this.uses.get(name), use));
    if (!this.certain.has(name)) this.inputUses.set(name, further(this.inputUses.get(name), use));
    if (method) this.methods.set(name, (this.methods.get(name) ?? new Set<string>()).add(method));
    if (!this.certain.has(name) && !this.reads.has(name)) this.reads.set(name, this.#moment++);
    const { code, mentions } = this.binds.get(name) ?? {};
    if (code) this.run(code);
    if (mentions?.length) this.run({ names: new Set(mentions), traits: new Set() });
  }

  /** The function may be called from here on. */
  run(code: Code, seen = new Set<Code>()): void {
    if (seen.has(code)) return;
    seen.add(code);
    addAll(this.traits, code.traits);
    for (const name of code.names) {
      this.#awaited.add(name);
      if (!this.uses.has(name)) this.uses.set(name, Use.looks);
      if (!this.certain.has(name) && !this.reads.has(name)) this.reads.set(name, this.#moment++);
      const inner = this.binds.get(name)?.code;
      if (inner) this.run(inner, seen);
    }
  }

  bind(name: string, { inLoop, shares = [], ...binding }: Binding = {}): void {
    if (name === '_') {
      this.underscore = { statement: this.underscore ? undefined : binding.statement };
      this.certain.add(name);
      return;
    }
    const earlier = this.binds.get(name);
    // Importing one thing twice, or `a.b` and `a.c`, leaves it as plain an import as it was.
    const same = earlier?.imported !== undefined && earlier.imported === binding.imported;
    const bind: Bind =
      earlier && !same
        ? { count: earlier.count + 1, shares: earlier.shares, given: binding.given, mentions: binding.mentions }
        : { count: 1, shares: [], ...binding };
    if (earlier && !same && (earlier.code || binding.code)) {
      bind.code = newCode();
      for (const code of [earlier.code, binding.code]) {
        addAll(bind.code.names, code?.names ?? []);
        addAll(bind.code.traits, code?.traits ?? []);
      }
    }
    bind.shares.push(...shares);
    if (earlier) bind.sql = [...(earlier.sql ?? []), ...(binding.sql ?? [])];
    bind.certainFrom = this.certain.has(name) ? earlier?.certainFrom : this.#moment++;
    this.binds.set(name, bind);
    this.certain.add(name);
    if (inLoop) this.#loopTargets.add(name);
    if (bind.code && this.#awaited.has(name)) this.run(bind.code);
  }

  override unbind(name: string): void {
    super.unbind(name);
    if (name === '_') return;
    this.deletes.add(name);
    if (!this.reads.has(name)) this.reads.set(name, this.#moment++);
  }

  close(): void {
    for (const [name, bind] of [...this.binds].reverse()) {
      if (!this.certain.has(name)) bind.certainFrom = undefined;
      // What any other name shares is still there to be seen when the cell ends.
      const fleeting = bind.count > 1 || this.#loopTargets.has(name);
      const use = this.uses.get(name);
      if (!fleeting || use === undefined) continue;
      for (const source of bind.shares) {
        for (const uses of source === name ? [] : [this.uses, this.inputUses]) {
          if (uses.has(source)) uses.set(source, further(uses.get(source), through(use)));
        }
      }
    }
  }
}

/** A class body runs at once, and its functions don't see its names. */
export class ClassScope extends Scope {
  readonly traits: Set<Trait>;
  readonly #parent: Scope;
  readonly #globals = new Set<string>();

  constructor(parent: Scope) {
    super();
    this.#parent = parent;
    this.traits = parent.traits;
  }

  override get outer(): Scope {
    return this.#parent.outer;
  }

  use(name: string, use: Use, method?: string): void {
    if (!this.certain.has(name)) this.outer.use(name, use, method);
  }

  bind(name: string): void {
    if (this.#globals.has(name)) this.outer.bind(name);
    else this.certain.add(name);
  }

  override declare(_kind: 'global' | 'nonlocal', name: string): void {
    this.#globals.add(name);
  }
}

export class ComprehensionScope extends Scope {
  readonly traits: Set<Trait>;
  readonly #parent: Scope;
  readonly #shares = new Map<string, readonly string[]>();

  constructor(parent: Scope) {
    super();
    this.#parent = parent;
    this.traits = parent.traits;
  }

  override get statementScope(): Scope {
    return this.#parent.statementScope;
  }

  use(name: string, use: Use, method?: string): void {
    const sources = this.#shares.get(name);
    if (!sources) this.#parent.outer.use(name, use, method);
    for (const source of sources ?? []) {
      const owner = source !== name && this.#isEarlier(source, name) ? this : this.#parent;
      owner.use(source, through(use), method);
    }
  }

  bind(name: string, binding?: Binding): void {
    this.#shares.set(name, binding?.shares ?? []);
  }

  #isEarlier(name: string, than: string): boolean {
    const order = [...this.#shares.keys()];
    return order.includes(name) && order.indexOf(name) < order.indexOf(than);
  }
}

/** Stands in a function's scope for what it returns. */
export const RESULT = '<result>';

/** A name is local to a function if it is bound anywhere in it, so nothing is known until its end. */
export class FunctionScope extends Scope {
  readonly traits = new Set<Trait>();
  // In both maps `x` is the value that came in under that name, and `x'` is whatever the function binds to it.
  readonly #uses = new Map<string, Use>();
  readonly #shares = new Map<string, string[]>();
  readonly #locals = new Set<string>();
  readonly #declared = new Map<string, 'global' | 'nonlocal'>();

  use(name: string, use: Use): void {
    for (const value of this.#valuesOf(name)) this.#raise(value, use);
  }

  receive(parameter: string): void {
    this.#locals.add(parameter);
  }

  bind(name: string, binding?: Binding): void {
    const sources = (binding?.shares ?? []).flatMap((source) => this.#valuesOf(source));
    this.#shares.set(`${name}'`, [...(this.#shares.get(`${name}'`) ?? []), ...sources]);
    this.#locals.add(name);
    this.certain.add(name);
    if (binding?.imported)
      addAll(this.traits, [...traitsOfImport(binding.imported), detail('imports', binding.imported)]);
  }

  override declare(kind: 'global' | 'nonlocal', name: string): void {
    this.#declared.set(name, kind);
    this.use(name, Use.looks);
  }

  /** How far it goes with each name, counting what it does through other names for the same objects. */
  close(): {
    free: Map<string, Use>;
    globals: Map<string, Use>;
    given: ReadonlyMap<string, Use>;
    returns: Set<string>;
  } {
    for (const [value, use] of [...this.#uses]) {
      for (const source of this.#sourcesOf(value)) if (this.#uses.has(source)) this.#raise(source, through(use));
    }
    const free = new Map<string, Use>();
    const globals = new Map<string, Use>();
    for (const [name, use] of this.#uses) {
      if (name.endsWith("'")) continue;
      const declared = this.#declared.get(name);
      if (declared === 'global') globals.set(name, use);
      else if (declared || !this.#locals.has(name)) free.set(name, use);
      if (declared && this.#locals.has(name))
        this.traits.add(declared === 'global' ? detail('binds', name) : 'keeps-state');
    }
    return { free, globals, given: this.#uses, returns: this.#sourcesOf(`${RESULT}'`) };
  }

  #valuesOf(name: string): string[] {
    return this.certain.has(name) ? [`${name}'`] : [name, `${name}'`];
  }

  #raise(value: string, use: Use): void {
    this.#uses.set(value, further(this.#uses.get(value), use));
  }

  #sourcesOf(value: string): Set<string> {
    const sources = new Set(this.#shares.get(value));
    for (const source of sources) addAll(sources, this.#shares.get(source) ?? []);
    return sources;
  }
}
