import { addAll } from '../../lists.ts';
import { detail } from '../traits.ts';
import { BINDINGS } from './bindings.ts';
import { BRANCHES } from './branches.ts';
import { findBuffers } from './effects.ts';
import { EXPRESSIONS } from './expressions.ts';
import type { Facts } from './facts.ts';
import { translate } from './magics.ts';
import { nameCell } from './naming.ts';
import { CellScope } from './scope.ts';
import { isResultName, isSeeding, traitsOfImport } from './signs.ts';
import { traitsOfLooseSql } from './sql.ts';
import { bareCallsIn, resultOf } from './statements.ts';
import { descendants, dottedPath, isImport, type Parse, readCall, type SyntaxNode, wordsIn } from './syntax.ts';
import { type Touch, traceTouches } from './touches.ts';
import { sharedNames, Use } from './use.ts';
import { visit, type Walk } from './walk.ts';

const visits = { ...EXPRESSIONS, ...BINDINGS, ...BRANCHES };

/** A seed makes what came before it irrelevant, but only if nothing can have drawn a number first. */
function findSeedsFirst(statements: readonly SyntaxNode[]): string[] {
  const paths: string[] = [];
  for (const statement of statements) {
    if (statement.type === 'function_definition') continue;
    const call = statement.type === 'expression_statement' && statement.children[0]?.type === 'call';
    const { name, callee, positional } = readCall(statement.children[0] ?? statement);
    const path = call && dottedPath(callee);
    if (path && isSeeding(name) && positional.length > 0 && !/rand|None/.test(positional[0]?.text ?? ''))
      paths.push(path);
    else if (name !== 'eval' && [...descendants(statement)].some(({ type }) => type === 'call')) break;
  }
  return paths;
}

export function analyse(source: string, parse: Parse): Facts {
  const { python, traits } = translate(source);
  const cell = new CellScope();
  const walk: Walk = { cell, visits, scope: cell, stars: [], modules: [], buffers: findBuffers(source) };
  addAll(cell.traits, traits);
  const { root, hasError } = parse(python);
  let parses = !hasError;
  let touches: Touch[] = [];
  try {
    visit(root, walk);
    touches = traceTouches(root);
  } catch (error) {
    // A cell can be nested more deeply than the stack allows. Firefox has a name of its own for that.
    const isTooDeep = error instanceof RangeError || (error instanceof Error && error.name === 'InternalError');
    if (!isTooDeep) console.error('sayso: a cell could not be analysed', error);
    parses = false;
  }
  cell.close();
  addAll(cell.traits, traitsOfLooseSql(root));
  if (!parses) {
    // The kernel may know syntax that the parser doesn't, so any word may be a read and no binding is sure.
    cell.certain.clear();
    for (const word of wordsIn(python)) cell.use(word, Use.looks);
    for (const bind of cell.binds.values()) bind.certainFrom = undefined;
  }

  for (const [name, bind] of cell.binds) {
    const changedHere = !bind.imported && !bind.constant && (cell.uses.get(name) ?? Use.looks) >= Use.calls;
    if (bind.certainFrom === undefined || changedHere || cell.traits.has(detail('binds', name)))
      bind.statement = undefined;
    if (bind.imported && cell.uses.has(name)) addAll(cell.traits, traitsOfImport(bind.imported));
  }
  if ([...cell.reads.keys()].some(isResultName)) cell.traits.add('reads-results');
  const [statements, result] = [root.children, resultOf(root)];
  const usedImports = [...cell.binds].flatMap(([name, { imported }]) =>
    imported && cell.uses.has(name) ? `${name}=${imported}` : [],
  );
  const magics = source.match(/(^|=)[ \t]*[%!].*/gm) ?? [];
  const body = [...statements.filter((each) => !isImport(each)).map(({ text }) => text), ...usedImports, ...walk.stars];
  return {
    source,
    parses,
    reads: cell.reads,
    binds: cell.binds,
    deletes: cell.deletes,
    uses: cell.uses,
    inputUses: cell.inputUses,
    methods: cell.methods,
    bareCalls: parses ? bareCallsIn(statements, result) : [],
    result: result && parses ? sharedNames(result) : undefined,
    underscore: cell.underscore,
    touches,
    traits: cell.traits,
    code: cell.code,
    stars: walk.stars,
    modules: walk.modules,
    seedsFirst: cell.traits.has('seeds') ? findSeedsFirst(statements) : [],
    body: !parses || /^\s*%%/.test(source) ? source : [...body, ...magics].join('\n'),
    names: nameCell(source, cell, statements),
  };
}
