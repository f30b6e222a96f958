import { traitsOfImport } from '../python/analysis/signs.ts';
import { Use } from '../python/analysis/use.ts';
import type { Briefing, Holder, Report } from '../python/helper.ts';
import { mayChangeDatabases, resultKey, resultsUsed } from './databases.ts';
import { doubtsOf } from './doubts.ts';
import { guessChanges } from './guess.ts';
import {
  type Above,
  ANY_NAME,
  type CellRun,
  isName,
  isRegionOf,
  isSameList,
  isSetting,
  type Key,
  NOTHING,
  newVersion,
  type Read,
  regionKey,
  spoken,
  UNSET,
  type Write,
} from './history.ts';
import type { Memory } from './memory.ts';
import { type Reach, reach, usesOf } from './reach.ts';
import {
  aliasOf,
  CURRENT_FIGURE,
  GENERATORS,
  generatorsUsed,
  isModuleKey,
  moduleKey,
  optionsRead,
  patchedPaths,
  patchesKey,
  registries,
  type Shown,
  seededFirst,
} from './settings.ts';
import { isRepeated, type Step } from './step.ts';
import { detailsOf } from './traits.ts';

export interface Outcome extends Shown {
  readonly status: 'ok' | 'error' | 'interrupted';
  /** Settings that the helper could not put back beforehand. */
  readonly stuck: readonly string[];
}

function restartNote(what: string): string {
  return `An earlier run changed ${what}, and only a restart undoes that.`;
}

/** One run of one cell, from the kernel's setting up to the record of what it did. */
export class Attempt {
  readonly #step: Step;
  readonly #memory: Memory;
  readonly #reached: Reach;
  readonly #above: Above;
  readonly #patches: readonly string[];
  readonly #registries: readonly Key[];
  readonly #reads = new Map<Key, Read>();
  readonly #writes = new Map<Key, Write>();

  constructor(step: Step, above: Above, memory: Memory) {
    this.#step = step;
    this.#above = above;
    this.#memory = memory;
    this.#reached = reach(step.facts, above);
    this.#patches = patchedPaths(step.facts, this.#reached.traits, above);
    this.#registries = registries(step.facts, this.#reached.traits, above);
  }

  /** What the kernel should hold when the cell starts. All settings are put right, as that costs nothing. */
  *wanted(): Generator<readonly [Key, string]> {
    const { inputs, traits } = this.#reached;
    const present = traits.has('everything') ? [...this.#memory.present()].map(([key]) => key) : [];
    for (const key of new Set([...inputs.keys(), ...present, ...this.#memory.settings])) {
      if (key !== ANY_NAME) yield [key, this.#above.get(key)?.write.version ?? UNSET];
    }
  }

  briefing(): Briefing {
    const { facts } = this.#step;
    const { inputs, traits } = this.#reached;
    const binds = [...facts.binds];
    const namesOf = (chosen: typeof binds) => chosen.map(([name]) => name);
    const beyondLooking = (own: typeof facts.uses) =>
      [...usesOf(own, facts, this.#reached)].filter(([, use]) => use > Use.looks);
    const uncertain = binds.filter(([name, bind]) => bind.certainFrom === undefined && !inputs.has(name));
    const options = [...optionsRead(traits, { text: true, image: true }), ...this.#patches.map(patchesKey)];
    return {
      reads: [...inputs.keys()].filter(isName),
      uses: beyondLooking(facts.uses),
      inputUses: beyondLooking(facts.inputUses),
      doubts: doubtsOf(facts, this.#reached),
      changesDatabases: mayChangeDatabases(traits),
      binds: namesOf(binds.filter(([, bind]) => bind.certainFrom !== undefined)),
      mayBind: traits.has('everything') ? [] : namesOf(uncertain),
      replaces: [...namesOf(binds), ...detailsOf(traits, 'binds')].filter((name) => !facts.deletes.has(name)),
      aliases: namesOf(binds.filter(([, bind]) => bind.shares.length > 0)),
      resizes: [...facts.methods].flatMap(([name, methods]) =>
        methods.has('resize') && this.#isArray(name) ? name : [],
      ),
      imports: binds.flatMap(([name, { imported }]) => (imported ? [[name, imported] as const] : [])),
      stars: facts.stars,
      libraries: detailsOf(traits, 'library'),
      patches: this.#patches,
      maySet: options
        .filter((key) => (key !== '@matplotlib' || this.#plots) && (key !== '@warnings' || traits.has('sets:warnings')))
        .map((key) => key.slice(1)),
    };
  }

  /** Brings the memory up to date, too. */
  finish(report: Report, outcome: Outcome, restartNoteOf: (cellId: string) => string | undefined): CellRun {
    const { cellId, facts, run: earlier, current } = this.#step;
    const { inputs, traits } = this.#reached;
    // Reads come first, while the memory still shows what the cell found.
    const seeded = seededFirst(facts, this.#above);
    const settings = [
      ...optionsRead(traits, outcome),
      ...(traits.has('seeds') ? generatorsUsed(traits) : []),
      ...report.settings.map(({ name }) => `@${name}`),
      ...(report.figure === 'same' && this.#plots && !traits.has('opens-figure') ? [CURRENT_FIGURE] : []),
    ];
    const changed = report.changed.flatMap(({ handle }) => this.#memory.regionKey(handle) ?? []);
    for (const key of [...inputs.keys(), ...changed, ...settings]) if (!seeded.includes(key)) this.#read(key);
    const needsRestart =
      this.#restartNote(outcome.stuck) ?? this.#survivorNote(report) ?? this.#inherited(restartNoteOf);

    this.#memory.lose(report.lost);
    this.#writeValues(report);
    const stored = report.changed.some(
      ({ traits }) => traits.includes('stored-database') && traits.includes('external'),
    );
    this.#writeResults(report, stored || (traits.has('writes-sql') && traits.has('external')));
    this.#writeSettings(report, seeded);
    this.#writeLasting(report);

    const expected = guessChanges(facts, this.#reached, this.#above);
    for (const name of facts.binds.keys()) expected.set(name, 'likely');
    if (!facts.parses && earlier) {
      const lost = [...earlier.writes.keys(), ...earlier.owes].filter(
        (key) => !isSetting(key) && !isRegionOf(key, cellId),
      );
      for (const key of lost) expected.set(key, 'likely');
    }
    const unwritten = [...expected.keys()].filter((key) => !this.#writes.has(key));
    const failed = outcome.status !== 'ok';
    return {
      facts,
      reads: this.#reads,
      writes: this.#writes,
      mayWrite: unwritten,
      traits: stored ? new Set([...traits, 'writes-sql']) : traits,
      failure: failed ? (current && earlier?.failure) || { cellId, version: newVersion() } : undefined,
      owes: failed ? unwritten.filter((key) => expected.get(key) === 'likely') : [],
      interrupted: outcome.status === 'interrupted',
      needsRestart,
    };
  }

  get #plots(): boolean {
    return optionsRead(this.#reached.traits, { text: false, image: false }).includes('@matplotlib');
  }

  #isArray(name: string): boolean {
    const { inputs } = this.#reached;
    return inputs.get(name)?.write.keys.some((key) => inputs.get(key)?.write.traits.includes('library:numpy')) ?? false;
  }

  #read(key: Key): void {
    const supply = this.#reached.inputs.get(key) ?? this.#above.get(key);
    const inPlace =
      this.#memory.isAsItMustBe(key, supply?.write) || this.#memory.versionOf(key) === (supply?.write.version ?? UNSET);
    const wrong = supply?.sure === false || !inPlace;
    this.#reads.set(key, { write: supply?.write, from: supply?.cellId, despite: supply?.failure, wrong });
  }

  #restartNote(stuck: readonly string[]): string | undefined {
    // What the cell sets anew is as good as undone.
    const overwritten = new Set([...this.#patches.map(patchesKey), ...this.#registries]);
    for (const [key, { write }] of this.#reads) {
      const lingers = isModuleKey(key) && this.#memory.versionOf(key) !== (write?.version ?? UNSET);
      if ((lingers || stuck.includes(key.slice(1))) && !overwritten.has(key)) return restartNote(spoken(key));
    }
    return undefined;
  }

  /** Running a cell again doesn't make anew what a library keeps and hands out. */
  #survivorNote({ made }: Report): string | undefined {
    const { cellId, run, repeats } = this.#step;
    for (const { name, digest } of made.filter(({ survived }) => survived)) {
      const key = regionKey(cellId, name);
      const earlier = run?.writes.get(key);
      // Only an edit of this cell, with no other cell at work on the object, accounts for a difference.
      const isAccountedFor = repeats === 'statements' && this.#memory.versionOf(key) === earlier?.version;
      const differs = earlier !== undefined && earlier.digest !== digest && !isAccountedFor;
      if (differs || run?.needsRestart === restartNote(name)) return restartNote(name);
    }
    return undefined;
  }

  #inherited(restartNoteOf: (cellId: string) => string | undefined): string | undefined {
    for (const { from, write } of this.#reads.values()) {
      const note = from !== undefined && write?.statement === undefined && restartNoteOf(from);
      if (note) return note;
    }
    return undefined;
  }

  #writeValues({ made, changed, bound, deleted, starred }: Report): void {
    const { cellId, facts } = this.#step;
    const memory = this.#memory;
    for (const { handle, name } of made) memory.nameRegion(handle, regionKey(cellId, name));
    for (const region of changed) {
      const key = memory.regionKey(region.handle);
      if (key === undefined) continue;
      const { version } = this.#write(key, region, undefined, this.#above.get(key)?.write);
      if (memory.isPresent(key, region.handle)) memory.put(key, version, region);
    }
    for (const region of made) {
      const key = regionKey(cellId, region.name);
      memory.put(key, this.#write(key, region, region.name).version, region);
    }
    for (const binding of bound) {
      const { name, digest } = binding;
      const star = Object.hasOwn(starred, name) && !facts.binds.has(name) ? starred[name] : undefined;
      const imported = star ? `${star}.${name}` : facts.binds.get(name)?.imported;
      let write = this.#write(name, binding, name);
      if (imported !== undefined) {
        // Whichever cell imports it, and however often, it is the same thing.
        const traits = [...new Set([...write.traits, ...traitsOfImport(imported)])];
        write = {
          ...write,
          version: `${name}=${imported}:${digest}`,
          traits,
          imported,
          statement: star ?? write.statement,
        };
        this.#writes.set(name, write);
      }
      memory.put(name, write.version, binding, binding.keepable);
    }
    for (const name of deleted) {
      this.#writes.set(name, NOTHING);
      memory.remove(name);
    }
  }

  #write(key: Key, holder: Holder, name: string | undefined, before: Write = NOTHING): Write {
    const { facts, run } = this.#step;
    const bind = name === undefined ? undefined : facts.binds.get(name);
    const hasCode = holder.traits.includes('code');
    // The helper sees the globals that code reads. What it does to them, and the names in its strings, are in the syntax.
    const codeTraits = [...(bind?.code ?? facts.code).traits, ...(bind?.statement ? [] : this.#reached.codeTraits)];
    const regions = holder.regions.flatMap((handle) => this.#memory.regionKey(handle) ?? []).sort();
    const names = [
      ...holder.names,
      ...(bind?.mentions ?? []),
      ...(hasCode ? (bind?.code?.names ?? []) : []),
      ...before.keys.filter(isName),
    ];
    const keys = [...new Set([...regions, ...names])];
    const traits = [
      ...new Set([
        ...holder.traits,
        ...before.traits.filter((trait) => trait !== 'external'),
        ...(hasCode ? codeTraits : []),
        ...(bind?.sql ?? []),
      ]),
    ];

    const earlier = run?.writes.get(key);
    const isSame =
      earlier?.digest === holder.digest && isSameList(earlier.keys, keys) && isRepeated(key, earlier, this.#step);
    const version = isSame ? earlier.version : newVersion();
    const alias = key === name ? aliasOf(key, facts, this.#above) : undefined;
    const write = isSame
      ? earlier
      : { version, keys, traits, alias, digest: holder.digest, statement: bind?.statement };
    this.#writes.set(key, write);
    return write;
  }

  /** The rows that its queries left to be fetched. With `forGood`, to bring them back would repeat a write. */
  #writeResults({ made }: Report, forGood: boolean): void {
    const { cellId, facts } = this.#step;
    const cursors = made.flatMap(({ name, traits }) => (traits.includes('cursor') ? regionKey(cellId, name) : []));
    for (const key of [...resultsUsed(facts, this.#reached).keys(), ...cursors.map(resultKey)])
      this.#writeUnheld(key, { version: this.#nextVersion(key), keys: [], traits: forGood ? ['external'] : [] });
  }

  /** For what the helper has no handle on. */
  #writeUnheld(key: Key, write: Write): void {
    this.#writes.set(key, write);
    this.#memory.put(key, write.version, { handle: 0, regions: [] });
  }

  #nextVersion(key: Key): string {
    const { run, repeats } = this.#step;
    return (repeats === 'all' && run?.writes.get(key)?.version) || newVersion();
  }

  /** A setting's version is its content, so a cell that leaves it as it did last time affects no other. */
  #writeSettings({ settings }: Report, seeded: readonly Key[]): void {
    const memory = this.#memory;
    for (const key of seeded) {
      const version = memory.versionOf(key);
      if (version) this.#writes.set(key, { ...NOTHING, version });
    }
    for (const snapshot of settings) {
      const key = `@${snapshot.name}`;
      // Numbers from a generator that no one seeded are meant to differ each time.
      if (GENERATORS.has(key) && memory.versionOf(key) === UNSET && !this.#reached.traits.has('seeds')) {
        memory.discard(snapshot.handle);
        continue;
      }
      const version = `${key}:${snapshot.digest}`;
      this.#writes.set(key, { version, keys: snapshot.names, traits: [] });
      memory.put(key, version, snapshot);
    }
  }

  /** What it did to modules, which can't be put back. */
  #writeLasting({ modules, figure }: Report): void {
    const { facts } = this.#step;
    const write = (key: Key, version: string, keys: readonly Key[] = []) =>
      this.#writeUnheld(key, { version, keys, traits: [] });
    for (const [library, digest] of modules) write(moduleKey(library), `${moduleKey(library)}:${digest}`);
    for (const key of this.#registries) {
      // The library may call what it was given from any cell that uses it, and that code reads globals.
      const given = [...this.#reached.inputs.values()].filter((input) => input?.write.traits.includes('code'));
      const names = [this.#above.get(key), ...given].flatMap((supply) => supply?.write.keys.filter(isName) ?? []);
      write(key, this.#nextVersion(key), [...new Set([...names, ...facts.code.names])]);
    }
    const drew = this.#reads.has(CURRENT_FIGURE) || (figure === 'other' && this.#plots);
    if (drew) write(CURRENT_FIGURE, this.#nextVersion(CURRENT_FIGURE));
  }
}
