// Follows objects from the names that code is given to the places where it changes them. Unlike `Use`, this errs toward
// a change: any call may give back any part of what went into it. It is only asked about what the helper can't read.

import { atDepth, copied, FRESH, join, loosened, type Origins, partOf, readOrigin, wrapped } from './origins.ts';
import { type Call, child, descendants, nameOf, readCall, type SyntaxNode, stringContent } from './syntax.ts';
import { argumentUse, isWritingMethod, receiverUse, sharedNames, Use, wordSet } from './use.ts';

/** What code does to something in a name's value. */
export interface Touch {
  /**
   * It `calls` a method, or one that sounds as if it `changes` things. It `passes` the thing to any function, or `lends`
   * it to a callback by way of a function that itself leaves it alone.
   */
  readonly way: 'writes' | 'calls' | 'changes' | 'passes' | 'lends';
  readonly method?: string;
  readonly name: string;
  /** See `Origins`. */
  readonly loose: boolean;
  /** For a write to the very object that a name holds, made once. The helper can see whether that object is new. */
  readonly variable?: string;
}

type Doing = Pick<Touch, 'way' | 'method'>;
const WRITES: Doing = { way: 'writes' };

const GIVE_NEW = wordSet(`
  print len type repr str id isinstance hasattr display dir callable int float bool round abs range any all hash format
  deepcopy`);
const COPY = wordSet('list tuple set frozenset sorted reversed iter filter copy values keys');
const PAIR_UP = wordSet('enumerate zip items');
const GATHER = /^([A-Z]\w*|dict|deque|defaultdict|map|chain|islice)$/;
const PICK = wordSet('get pop popleft setdefault');
const BUILT_IN = wordSet('max min sum next dict map getattr vars');
const CHANGING_VERB = /^(add|remove|set|clear|insert|delete|update|put|enqueue)(_|[A-Z])/;
const CLASS = /^(dict|list|set|deque|[A-Z]\w*[a-z]\w*|[A-Z])$/;
const INDEXERS = wordSet('loc iloc at iat');
const LITERALS = wordSet('list tuple set dictionary expression_list');
const ON_SOME_PATHS = /^(if|for|while|try|match)_statement$|^(elif|else|except|case)_clause$/;

function mayBeFunction({ type }: SyntaxNode): boolean {
  return type === 'lambda' || type === 'identifier' || type === 'attribute' || type === 'call';
}

/** The name of a method that is handed over to be called on other things, as in `map(list.sort, rows)`. */
function unboundMethod(node: SyntaxNode): string | [] {
  const call = node.type === 'call' ? readCall(node) : undefined;
  if (call?.name === 'methodcaller') return stringContent(call.positional[0]) ?? [];
  return (CLASS.test(child(node, 'object')?.text ?? '') && child(node, 'attribute')?.text) || [];
}

export function parameterNames(definition: SyntaxNode): string[] {
  return (child(definition, 'parameters')?.children ?? []).flatMap((parameter) => {
    const name = [...descendants(parameter)].find(({ type }) => type === 'identifier');
    return name ? nameOf(name) : [];
  });
}

class Tracer {
  readonly touches = new Map<string, Touch>();
  #values = new Map<string, Origins>();
  /** The names that may stand for something other than what they do outside. */
  readonly rebound = new Set<string>();
  /** In a loop or a function, where one name may stand for many objects in turn. */
  #repeats = false;

  run(node: SyntaxNode | undefined): Origins {
    if (!node) return FRESH;
    const field = (name: string) => child(node, name);
    switch (node.type) {
      case 'identifier':
        return this.#valueOf(nameOf(node));
      case 'attribute': {
        const owner = this.run(field('object'));
        // Such a method is only taken so that it can be called.
        if (isWritingMethod(field('attribute')?.text ?? '')) this.#write(owner);
        return INDEXERS.has(field('attribute')?.text ?? '') ? owner : partOf(owner);
      }
      case 'subscript': {
        const [value = FRESH] = node.children.map((each) => this.run(each));
        const isCopy = sharedNames(node).length < sharedNames(field('value')).length;
        return isCopy ? copied(loosened(value)) : partOf(value);
      }
      case 'call':
        return this.#call(readCall(node));
      case 'binary_operator':
        return copied(loosened(this.#runAll(node.children)));
      case 'list_splat':
      case 'dictionary_splat':
        return partOf(this.#runAll(node.children));
      case 'pair':
        this.run(field('key'));
        return this.run(field('value'));
      case 'assignment':
      case 'named_expression':
        return this.#assign(field('left') ?? field('name'), this.run(field('right') ?? field('value')));
      case 'as_pattern':
        return this.#assign(field('alias')?.children[0], this.run(node.children[0]));
      case 'augmented_assignment': {
        const [target, added] = [this.run(field('left')), copied(this.run(field('right')))];
        this.#write(target, field('left'));
        return this.#assign(field('left'), join(target, added));
      }
      case 'delete_statement':
        for (const target of node.children) this.#assign(target, FRESH);
        return FRESH;
      case 'for_in_clause':
        return this.#assign(field('left'), partOf(this.run(field('right'))));
      case 'for_statement':
      case 'while_statement':
        return this.#loop(node);
      case 'match_statement': {
        const subject = atDepth(this.run(field('subject')), () => 0);
        for (const pattern of descendants(node))
          if (pattern.type === 'case_pattern') this.#assign(pattern, subject, true);
        return this.run(field('body'));
      }
      case 'lambda':
      case 'function_definition':
      case 'class_definition':
        return this.#apart(() => {
          for (const parameter of parameterNames(node)) this.#values.set(parameter, FRESH);
          return this.run(field('body'));
        });
      case 'string':
      case 'comparison_operator':
      case 'not_operator':
        this.#runAll(node.children);
        return FRESH;
    }
    if (/comprehension|generator_expression/.test(node.type)) {
      return this.#apart(() => {
        this.#runAll(node.children.slice(1));
        return wrapped(this.run(node.children[0]));
      });
    }
    if (!ON_SOME_PATHS.test(node.type)) return wrapped(this.#runAll(node.children), LITERALS.has(node.type) ? 1 : 0);
    for (const part of node.children) part.type === 'block' ? this.#perhaps(() => this.run(part)) : this.run(part);
    return FRESH;
  }

  #runAll(nodes: readonly SyntaxNode[]): Origins {
    return nodes.reduce((all, node) => {
      const origins = this.run(node);
      return node.type.endsWith('_statement') ? all : join(all, origins);
    }, FRESH);
  }

  #valueOf(name: string): Origins {
    return this.#values.get(name) ?? new Map([[name, 0]]);
  }

  #perhaps(work: () => void): void {
    const before = this.#values;
    this.#values = new Map(before);
    work();
    const after = this.#values;
    this.#values = before;
    for (const [name, origins] of after)
      if (origins !== before.get(name)) before.set(name, join(this.#valueOf(name), origins));
  }

  /** For code with names of its own, which may still fill the containers around it. */
  #apart(work: () => Origins): Origins {
    let result = FRESH;
    const repeated = this.#repeats;
    this.#repeats = true;
    this.#perhaps(() => {
      result = work();
    });
    this.#repeats = repeated;
    return result;
  }

  #loop(node: SyntaxNode): Origins {
    const items = partOf(this.run(child(node, 'right')));
    // A second turn sees what the first has left, and gives the loops inside it their second too.
    for (let turns = this.#repeats ? 1 : 2; turns > 0; turns--) {
      this.#apart(() => {
        this.#assign(child(node, 'left'), items);
        return this.#runAll(node.children.filter(({ field }) => field !== 'left' && field !== 'right'));
      });
    }
    return FRESH;
  }

  #assign(target: SyntaxNode | undefined, value: Origins, perhaps = false): Origins {
    if (target?.type === 'identifier') {
      this.rebound.add(nameOf(target));
      this.#values.set(nameOf(target), perhaps ? join(this.#valueOf(nameOf(target)), value) : value);
    } else if (target?.type === 'attribute' || target?.type === 'subscript') {
      const [holder, ...indexes] = target.children;
      if (target.type === 'subscript') this.#runAll(indexes);
      const owner = this.run(holder);
      this.#touch({ way: 'calls', method: child(target, 'attribute')?.text ?? '__setitem__' }, owner);
      this.#write(owner, holder);
      this.#store(holder, wrapped(value));
    } else {
      for (const part of target?.children ?? []) this.#assign(part, partOf(value), perhaps);
    }
    return value;
  }

  /** `held` is what the container holds from now on, besides what it did. */
  #store(container: SyntaxNode | undefined, held: Origins): void {
    if (container?.type === 'identifier') this.#values.set(nameOf(container), join(this.run(container), held));
    else if (container?.type === 'call') this.#store(readCall(container).receiver, wrapped(held));
    else if (container) this.#store(container.children[0], wrapped(held));
  }

  #touch(doing: Doing, origins: Origins, variable?: string): void {
    for (const origin of origins.keys())
      this.touches.set(`${doing.way} ${doing.method} ${origin} ${variable}`, {
        ...doing,
        ...readOrigin(origin),
        variable,
      });
  }

  #write(origins: Origins, target?: SyntaxNode, doing = WRITES): void {
    const isIndexer = target?.type === 'attribute' && INDEXERS.has(child(target, 'attribute')?.text ?? '');
    const named = isIndexer ? target.children[0] : target;
    const name = named?.type === 'identifier' ? nameOf(named) : undefined;
    const isOwn = name !== undefined && this.rebound.has(name);
    // `Use` has a plain write to an outside name, which reaches nothing that lies deeper.
    if (name !== undefined && !isOwn && doing === WRITES) return;
    this.#touch(
      doing,
      new Map([...origins].filter(([, depth]) => depth === 0)),
      isOwn && !this.#repeats ? name : undefined,
    );
  }

  #call(call: Call): Origins {
    const { name, receiver, callee, positional, keywords } = call;
    const nodes = [...positional, ...keywords.values()];
    const owner = this.run(receiver ?? callee);
    const values = nodes.map((node) => this.run(node));
    const given = join(...values);
    const use = receiver ? receiverUse(call, Use.looks) : Use.calls;
    const isBuiltIn = !receiver && [GIVE_NEW, COPY, PAIR_UP, BUILT_IN].some((names) => names.has(name));

    if (receiver) {
      const changes = use >= Use.drives || (use === Use.calls && CHANGING_VERB.test(name));
      // As in `list.sort(xs)`.
      const self = CLASS.test(receiver.text) ? join(owner, values[0] ?? FRESH) : owner;
      this.#touch({ way: 'calls', method: name }, self);
      if (isWritingMethod(name)) this.#write(self, self === owner ? receiver : undefined);
      else if (changes) this.#write(loosened(owner), receiver, { way: 'changes', method: name });
      const added = PICK.has(name) ? join(...values.slice(1)) : given;
      if (changes) this.#store(receiver, /^(extend|update)/.test(name) ? atDepth(added, () => 1) : wrapped(added));
    } else if (callee.type === 'call' && /^(getattr|methodcaller)$/.test(readCall(callee).name)) {
      this.#write(join(owner, given));
    } else if (!isBuiltIn) {
      this.#touch({ way: 'passes' }, owner);
      for (const node of nodes) if (node.type === 'identifier') this.#store(node, wrapped(loosened(given)));
    }
    for (const [index, place] of [...positional.keys(), ...keywords.keys()].entries()) {
      const isChanged = argumentUse(call, place, Use.looks) >= Use.writes || (name === 'next' && place === 0);
      if (isChanged) this.#write(values[index] ?? FRESH, nodes[index]);
    }
    for (const method of nodes.flatMap(unboundMethod)) {
      this.#touch(isWritingMethod(method) ? WRITES : { way: 'calls', method }, loosened(given));
    }
    if (!isBuiltIn && !isWritingMethod(name)) this.#touch({ way: 'passes' }, given);
    if (nodes.some(mayBeFunction) && !GIVE_NEW.has(name)) this.#touch({ way: 'lends' }, loosened(join(owner, given)));

    const all = isBuiltIn ? given : join(owner, given);
    if (GIVE_NEW.has(name)) return FRESH;
    if (COPY.has(name)) return copied(all);
    if (PAIR_UP.has(name)) return wrapped(copied(all));
    if (GATHER.test(name)) return atDepth(all, () => 1);
    if (receiver && PICK.has(name)) return join(partOf(owner), ...values.slice(1));
    const isNew = use === Use.asks && receiverUse(call, Use.writes) === Use.asks;
    return atDepth(receiver ? join(isNew ? loosened(owner) : owner, loosened(given)) : all, () => 0);
  }
}

/** For a cell, or for the body of a function, whose parameters then count as outside names. */
export function traceTouches(code: SyntaxNode | undefined, parameters: readonly string[] = []): Touch[] {
  const tracer = new Tracer();
  for (const parameter of parameters) tracer.rebound.add(parameter);
  tracer.run(code);
  return [...tracer.touches.values()];
}
