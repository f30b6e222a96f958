import { type Call, child, nameOf, readCall, type SyntaxNode, stringContent } from './syntax.ts';

/**
 * How far the syntax says that code goes with a value. It decides only what can't be observed: what a cell that hasn't
 * run will do, and what happened to a value that is too big or too closed to look into. The helper has the same scale.
 */
export const Use = {
  looks: 0,
  /** Calls a method that is known to leave it alone. */
  asks: 1,
  /** Passes it to a function, calls it or iterates over it. */
  passes: 2,
  /** Calls a method that is not known. */
  calls: 3,
  /** Calls a method such as `fit` or `write`, which changes an object but not the data that it was given. */
  drives: 4,
  /** `x[0] = 1`, `x.append(1)`, `inplace=True` */
  writes: 5,
  /** `x[0][0] = 1`, or a change to anything that it holds. */
  writesDeep: 6,
} as const;
export type Use = (typeof Use)[keyof typeof Use];

export function further(a: Use | undefined, b: Use): Use {
  return a !== undefined && a > b ? a : b;
}

/** The use of a container, given the use of something in it. */
export function through(use: Use): Use {
  return use === Use.writes ? Use.writesDeep : use;
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

const WRITING_METHODS = wordSet(`
  append appendleft extend extendleft insert remove pop popleft popitem clear sort reverse rotate add discard update
  setdefault subtract move_to_end difference_update intersection_update symmetric_difference_update
  fill put itemset resize partition setfield setflags byteswap setdiag eliminate_zeros
  __setitem__ __delitem__ __setattr__ __iadd__`);
const DRIVING_METHODS = wordSet(`
  fit partial_fit fit_transform fit_predict set_params set_output compile train step backward zero_grad load_state_dict
  write writelines seek truncate close execute executemany executescript commit rollback send seed reset push`);
const ASKING_METHODS = wordSet(`
  abs agg aggregate all any apply applymap argmax argmin argsort assign astype between bfill bit_length clip
  collect copy corr count cov cummax cummin cumprod cumsum decision_function decode describe diff div dot drop
  drop_duplicates dropna duplicated encode endswith eq equals eval ewm expanding explode ffill fillna filter find first
  flatten format ge get get_params groupby gt head idxmax idxmin index info interpolate intersection
  inverse_transform isin isna isnull item items iterrows itertuples join keys kurt last le lower lt mask max mean
  median melt memory_usage merge min mode most_common mul ne nlargest nonzero notna notnull nsmallest nunique
  pct_change pivot pivot_table predict predict_proba prod quantile query rank ravel reindex rename repeat replace
  resample reset_index reshape rolling round sample savefig score select select_dtypes set_index shift size skew
  sort_index sort_values split splitlines squeeze stack startswith std strip sub sum summary tail take toarray todense
  tolist transform transpose union unique unstack upper value_counts values var view where with_columns xs`);
/** What these give back may be, or hold, part of what they were given. */
const SHARING_METHODS = wordSet(`
  get setdefault pop values items reshape ravel view transpose squeeze swapaxes to_numpy cursor`);
const SHARING_FUNCTIONS = wordSet(`
  enumerate zip iter next reversed sorted list tuple dict filter max min getattr vars memoryview partial chain islice
  asarray asanyarray reshape ravel transpose squeeze nditer split array_split hsplit vsplit dsplit flip fliplr flipud rot90
  swapaxes moveaxis rollaxis expand_dims atleast_1d atleast_2d atleast_3d ascontiguousarray frombuffer as_strided`);
const LOOKING_FUNCTIONS = wordSet('print len type repr str id isinstance hasattr display help dir callable');
/** These change their first argument. */
const WRITING_FUNCTIONS = wordSet(`
  shuffle copyto put putmask place put_along_axis fill_diagonal at setattr delattr setitem delitem iadd iconcat ior
  heappush heappop heapify heapreplace heappushpop insort insort_left insort_right
  add_path add_cycle add_star set_node_attributes set_edge_attributes double_edge_swap directed_edge_swap
  connected_double_edge_swap remove_node_attributes remove_edge_attributes freeze set_fill_value harden_mask soften_mask
  update_wrapper inplace_column_scale inplace_row_scale`);
const UNARY_UFUNCS = wordSet(`
  sqrt cbrt exp exp2 expm1 log log2 log10 log1p abs absolute fabs negative sign reciprocal square floor ceil rint trunc
  sin cos tan sinh cosh tanh arcsin arccos arctan deg2rad rad2deg radians degrees conj invert logical_not`);
const BINARY_UFUNCS = wordSet(`
  add subtract multiply divide true_divide floor_divide power mod fmod remainder maximum minimum fmax fmin hypot arctan2
  matmul dot logical_and logical_or logical_xor bitwise_and bitwise_or bitwise_xor`);
const CONTAINER_CLASS = /^(list|dict|set|deque)$|\bndarray$/;

export function isWritingMethod(name: string): boolean {
  return WRITING_METHODS.has(name);
}

function isInPlaceFlag([name, { type }]: readonly [string, SyntaxNode]): boolean {
  return /^in_?place$/.test(name) && type !== 'false';
}

function isInPlace({ keywords }: Call): boolean {
  const spares = ([name, { type }]: readonly [string, SyntaxNode]) =>
    type === 'false' ? name === 'copy' : name.startsWith('overwrite');
  return [...keywords].some(isInPlaceFlag) || [...keywords].some(spares);
}

function isSelect({ name, positional: [query] }: Call): boolean {
  return /sql/.test(name) && /^\s*(select|with)\b/i.test(stringContent(query) ?? '');
}

/** `outer` is what is done to the call's result. */
export function receiverUse(call: Call, outer: Use): Use {
  const { name } = call;
  const writes = WRITING_METHODS.has(name) || [...call.keywords].some(isInPlaceFlag);
  if (writes) return further(sharedUse(name, outer), Use.writes);
  if (DRIVING_METHODS.has(name) || /[a-z]_$/.test(name)) return Use.drives;
  // A frame is only read by these, and an axes or a grid of them is drawn on.
  if (/^(plot|hist|boxplot|map)$/.test(name)) return Use.passes;
  const asks = ASKING_METHODS.has(name) || isSelect(call) || /^(to|is|get|has)_|^is[a-z]+$/.test(name);
  return further(sharedUse(name, outer), asks ? Use.asks : Use.calls);
}

/** A method that is handed over, as in `map(xs.append, ys)`, will be called. */
export function ownerUse(attribute: string, use: Use): Use {
  return use === Use.passes && WRITING_METHODS.has(attribute) ? Use.writes : through(use);
}

function sharedUse(method: string, outer: Use): Use {
  return SHARING_METHODS.has(method) || /^get_|^flatten$/.test(method) ? through(outer) : Use.looks;
}

/** Where among its arguments one of numpy's functions puts the result. */
function resultPlace({ name, receiver, positional }: Call): number | undefined {
  if (name === 'clip') return positional[2]?.text === receiver?.text ? 2 : 3;
  return UNARY_UFUNCS.has(name) ? 1 : BINARY_UFUNCS.has(name) ? 2 : undefined;
}

export function argumentUse(call: Call, place: number | string, outer: Use): Use {
  const { name, receiver } = call;
  const isResult = place === 'out' || place === 'output' || place === resultPlace(call);
  // As in `list.sort(xs)`.
  const isOnFirst = WRITING_METHODS.has(name) && CONTAINER_CLASS.test(receiver?.text ?? '');
  if (isResult || (place === 0 && (WRITING_FUNCTIONS.has(name) || isOnFirst || isInPlace(call)))) return Use.writes;
  if (!receiver && LOOKING_FUNCTIONS.has(name) && place !== 'file') return Use.looks;
  if (isSelect(call)) return Use.asks;
  return further(SHARING_FUNCTIONS.has(name) ? through(outer) : undefined, Use.passes);
}

/** Expressions whose value is, or holds, the values of their parts. */
export const CONTAINERS = wordSet(`
  list tuple set dictionary pair expression_list parenthesized_expression list_splat dictionary_splat
  conditional_expression boolean_operator await`);

export function givenNames({ receiver, positional, keywords }: Call): string[] {
  return [receiver, ...positional, ...keywords.values()].flatMap(sharedNames);
}

/** The names whose objects the expression's value may share. */
export function sharedNames(node: SyntaxNode | undefined): string[] {
  if (!node) return [];
  if (node.type === 'identifier') return [nameOf(node)];
  if (node.type === 'attribute') return sharedNames(child(node, 'object'));
  // Picking by a mask or by a list gives a copy.
  const index = node.type === 'subscript' ? (child(node, 'subscript')?.type ?? '') : '';
  if (/^(comparison_operator|list)$/.test(index) || (index === 'binary_operator' && /[&|]/.test(node.text))) return [];
  if (node.type === 'subscript' || node.type === 'named_expression') return sharedNames(child(node, 'value'));
  if (node.type === 'assignment' || node.type === 'for_in_clause') return sharedNames(child(node, 'right'));
  if (CONTAINERS.has(node.type) || /comprehension|generator_expression/.test(node.type)) {
    return node.children.flatMap(sharedNames);
  }
  if (node.type !== 'call') return [];
  const { name, receiver, callee, positional, keywords } = readCall(node);
  const makesInstance = !receiver && /^[A-Z]/.test(name);
  const parts =
    makesInstance || name.startsWith('make_') || SHARING_FUNCTIONS.has(name)
      ? [...positional, ...keywords.values()]
      : [];
  if (makesInstance) parts.push(callee);
  if (receiver && (SHARING_METHODS.has(name) || name === 'fit')) parts.push(receiver);
  return parts.flatMap(sharedNames);
}
