import type { Facts } from '../python/analysis/facts.ts';
import { guessBindings, guessChanges } from './guess.ts';
import {
  type Above,
  ANY_NAME,
  type CellRun,
  type Failure,
  isAsRead,
  isName,
  isRegion,
  isRegionOf,
  isSameList,
  isSetting,
  type Key,
  NOTHING,
  type Read,
  type Supply,
  type Write,
} from './history.ts';
import { type Reach, reach } from './reach.ts';
import { generatorsUsed, optionsRead, seededFirst } from './settings.ts';
import type { Trait } from './traits.ts';

export interface Subject {
  readonly cellId: string;
  readonly facts: Facts;
  readonly run: CellRun | undefined;
  /** It was asked to run, so what it makes counts as new. */
  readonly named: boolean;
}

/** One way in which a cell's inputs are not what they were when it ran. */
export interface Mismatch {
  readonly supply: Supply | undefined;
  readonly read: Read | undefined;
}

/** One cell's place in a run from the top. */
export interface Step extends Subject {
  /** Its last run is what a run from the top would do. */
  readonly current: boolean;
  readonly inputs: readonly Supply[];
  readonly outputs: readonly Supply[];
  readonly mismatches: readonly Mismatch[];
  readonly blockedBy: Failure | undefined;
  readonly traits: ReadonlySet<Trait>;
  /** Which of its last writes will stand for what it writes next, if they come out the same. */
  readonly repeats: 'all' | 'statements' | 'imports';
  /** Kept here once they have been worked out. */
  effects: readonly string[] | undefined;
}

const NONE: readonly never[] = [];

export function isRepeated(key: Key, write: Write, { facts, repeats }: Pick<Step, 'facts' | 'repeats'>): boolean {
  const isImport = write.imported !== undefined;
  if (!isImport && repeats !== 'statements') return repeats === 'all';
  if (write.statement === undefined) return false;
  const bind = facts.binds.get(isRegion(key) ? key.slice(key.lastIndexOf('/') + 1) : key);
  return bind ? bind.statement === write.statement : facts.stars.includes(write.statement);
}

function currentOutputs(cellId: string, run: CellRun, above: Above): Supply[] {
  const outputs: Supply[] = [];
  for (const [key, write] of run.writes) {
    // What it imported or defined before it failed is sound.
    outputs.push({ key, cellId, write, sure: true, failure: write.statement === undefined ? run.failure : undefined });
  }
  for (const key of run.owes)
    outputs.push({ write: NOTHING, sure: true, ...above.get(key), key, failure: run.failure });
  return outputs;
}

function repeatsOf({ facts, run, named }: Subject, sameInputs: boolean): Step['repeats'] {
  if (!run || !sameInputs || run.facts.body !== facts.body) return 'statements';
  const importsOf = (each: Facts) => [...each.binds.values()].flatMap(({ imported }) => imported ?? []);
  const sameImports =
    isSameList(importsOf(facts), importsOf(run.facts)) && isSameList(facts.modules, run.facts.modules);
  return (named && sameImports) || run.failure ? 'imports' : 'all';
}

function withSettings(subject: Subject, reached: Reach, above: Above): Reach {
  const { facts, run } = subject;
  const seeded = seededFirst(facts, above);
  const earlier = [...(run?.reads.keys() ?? [])].filter(isSetting);
  const options = run?.facts === facts ? [] : optionsRead(reached.traits, { text: true, image: false });
  for (const key of [...options, ...generatorsUsed(reached.traits), ...earlier]) {
    if (!seeded.includes(key)) reached.inputs.set(key, above.get(key));
  }
  return reached;
}

/** The outputs of a cell that has to run before they are known. */
function expectedOutputs(
  subject: Subject & Pick<Step, 'repeats' | 'blockedBy'>,
  reached: Reach | undefined,
  above: Above,
): Supply[] {
  const { cellId, facts, run, repeats, blockedBy } = subject;
  const outputs = new Map<Key, Supply>();
  const unsure = (key: Key, write: Write, likely: boolean) => {
    const mayStay = facts.binds.get(key)?.certainFrom === undefined && !isRegionOf(key, cellId);
    const otherwise = mayStay ? above.get(key) : undefined;
    const failure = blockedBy ?? (likely ? run?.failure : undefined);
    outputs.set(key, { key, cellId, write, sure: false, otherwise, failure });
  };
  const mayWrite = (key: Key, likely: boolean) => {
    if (!outputs.has(key)) unsure(key, above.get(key)?.write ?? NOTHING, likely);
  };

  const sameSource = run?.facts === facts;
  for (const [key, write] of run?.writes ?? NONE) {
    const wasDropped = write.imported !== undefined && !facts.binds.has(key);
    if (isRepeated(key, write, subject)) outputs.set(key, { key, cellId, write, sure: true });
    else if (sameSource || (repeats === 'all' && !wasDropped)) unsure(key, write, true);
  }
  if (!reached) {
    for (const key of run?.mayWrite ?? NONE) mayWrite(key, false);
  } else {
    for (const [key, write] of guessBindings(cellId, facts, reached, run)) {
      const earlier = above.get(key);
      const importsAgain = write.imported !== undefined && earlier?.write.imported === write.imported;
      if (!outputs.has(key) && !importsAgain && (repeats !== 'all' || write.imported)) unsure(key, write, true);
    }
    if (repeats !== 'all')
      for (const [key, odds] of guessChanges(facts, reached, above)) mayWrite(key, odds === 'likely');
    if (facts.stars.some((module) => !run?.facts.stars.includes(module) || run.failure)) mayWrite(ANY_NAME, true);
  }
  for (const key of run?.owes ?? NONE) mayWrite(key, true);
  return [...outputs.values()];
}

function leadsToTheSame(a: Write = NOTHING, b: Write = NOTHING): boolean {
  return a === b || (isSameList(a.keys, b.keys) && isSameList(a.traits, b.traits));
}

function findBlocker(inputs: readonly Supply[], run: CellRun | undefined): Failure | undefined {
  for (const { key, failure } of inputs) {
    // A cell that got by without the failed one last time can do so again.
    if (failure && (run?.failure || run?.reads.get(key)?.despite?.cellId !== failure.cellId)) return failure;
  }
  return undefined;
}

function isSameSupply(a: Supply, b: Supply | undefined): boolean {
  const sameValue = a.key === b?.key && a.write === b.write && a.cellId === b.cellId;
  return sameValue && a.sure === b.sure && a.otherwise === b.otherwise && a.failure === b.failure;
}

/** Where its outputs are as in one of `formers`, they are the very same objects, so the steps below still hold. */
export function placeCell(subject: Subject, above: Above, formers: readonly (Step | undefined)[]): Step {
  const { cellId, facts, run, named } = subject;
  let inputs: Supply[] = [];
  const mismatches: Mismatch[] = [];
  // Most cells can do without following their names anew: they lead where they led at the last run.
  let asLastTime = run?.facts === facts && !run.traits.has('everything') && !run.traits.has('finds-classes');
  let shadow: Supply | undefined;
  for (const [key, read] of run?.reads ?? NONE) {
    const supply = above.get(key);
    if (supply) inputs.push(supply);
    if (isName(key)) shadow ??= above.shadowing(key);
    if (isAsRead(supply, read)) continue;
    mismatches.push({ supply, read });
    asLastTime &&= leadsToTheSame(supply?.write, read.write);
  }

  const reached = asLastTime && !shadow ? undefined : withSettings(subject, reach(facts, above), above);
  let sameInputs = mismatches.length === 0;
  if (reached) {
    inputs = [...reached.inputs.values()].filter((supply) => supply !== undefined);
    for (const supply of inputs) {
      if (run?.reads.has(supply.key) || (run?.facts.body === facts.body && isSetting(supply.key))) continue;
      mismatches.push({ supply, read: undefined });
      sameInputs = false;
    }
  }

  const current = run?.facts === facts && sameInputs && !named && !run.interrupted;
  const traits = (!current && reached?.traits) || run?.traits || facts.traits;
  const blockedBy = current ? undefined : findBlocker(inputs, run);
  const repeats = current ? 'all' : repeatsOf(subject, sameInputs);
  const supplies = current
    ? currentOutputs(cellId, run, above)
    : expectedOutputs({ cellId, facts, run, named, repeats, blockedBy }, reached, above);
  const isAsIn = (former: Step | undefined) =>
    supplies.length === former?.outputs.length &&
    supplies.every((supply, at) => isSameSupply(supply, former.outputs[at]));
  const outputs = formers.find(isAsIn)?.outputs ?? supplies;
  return {
    cellId,
    facts,
    run,
    named,
    current,
    inputs,
    outputs,
    mismatches,
    blockedBy,
    traits,
    repeats,
    effects: undefined,
  };
}
