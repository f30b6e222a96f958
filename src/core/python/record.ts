import type { CellNode } from '../dataflow/graph.ts';
import { type Above, type CellRun, NOTHING, newVersion, type Read, UNSET, type Write } from '../dataflow/history.ts';
import {
  ANY_NAME,
  globalName,
  isInLibrary,
  isName,
  isOnDisk,
  isRegionOf,
  moduleState,
  namesAmong,
  onDisk,
  type Resource,
  region,
  rowsIn,
  setting,
} from '../dataflow/resource.ts';
import { haveSameItems } from '../lists.ts';
import type { Stored } from '../running/value-store.ts';
import { traitsOfImport } from './analysis/signs.ts';
import { rowsUsed } from './databases.ts';
import { expectationsOf } from './expectations.ts';
import { guessChanges } from './guess.ts';
import { CURRENT_OBJECTS } from './libraries.ts';
import type { Memory } from './memory.ts';
import type { Expectations, Holder, Observation } from './observation.ts';
import { isRepeated } from './place-cell.ts';
import { type Reach, reach, readBefore, regionsUnder } from './reach.ts';
import { recordDisk } from './record-disk.ts';
import {
  type HeldResults,
  heldOtherResult,
  numberingNote,
  resultsWanted,
  type WantedResult,
  withResults,
} from './results.ts';
import {
  aliasOf,
  generatorsUsed,
  isGenerator,
  NOTHING_SHOWN,
  optionsRead,
  patchedPaths,
  patchesTo,
  registries,
  type Shown,
  seededFirst,
} from './settings.ts';
import { detail, receivedTrait } from './traits.ts';

export interface Ending extends Shown {
  readonly status: 'ok' | 'error' | 'interrupted';
  /** Settings that the helper could not put back beforehand. */
  readonly stuck: readonly string[];
  readonly loaded?: Stored;
  readonly heldResults?: HeldResults;
}

function restartNote(what: string): string {
  return `An earlier run changed ${what}, and only a restart undoes that.`;
}

/** One run of one cell, from the kernel's setting up to the record of what it did. */
export class Recorder {
  readonly #node: CellNode;
  readonly #memory: Memory;
  #reached: Reach;
  readonly #above: Above;
  readonly #patches: readonly string[];
  readonly #registries: readonly Resource[];
  readonly #reads = new Map<Resource, Read>();
  readonly #writes = new Map<Resource, Write>();

  constructor(node: CellNode, above: Above, memory: Memory) {
    this.#node = node;
    this.#above = withResults(above, node.facts);
    this.#memory = memory;
    this.#reached = reach(node.facts, this.#above, readBefore(node.facts, node.run));
    this.#patches = patchedPaths(node.facts, this.#reached.traits, above);
    this.#registries = registries(node.facts, this.#reached.traits, above);
  }

  /** What the kernel should hold when the cell starts. All settings are put right, as that costs nothing. */
  *wanted(): Generator<readonly [Resource, string]> {
    const { inputs, traits } = this.#reached;
    const present = traits.has('everything') ? [...this.#memory.present()].map(([resource]) => resource) : [];
    for (const resource of new Set([
      ...inputs.keys(),
      ...present,
      ...this.#memory.settings,
      ...optionsRead(traits, NOTHING_SHOWN),
    ])) {
      if (resource !== ANY_NAME) yield [resource, this.#above.get(resource)?.write.version ?? UNSET];
    }
  }

  expectations(): Expectations {
    return expectationsOf(this.#node.cellId, this.#node.facts, this.#reached, this.#patches);
  }

  resultsWanted(): WantedResult[] {
    return resultsWanted(this.#node.facts, this.#above);
  }

  /** The names that it reads, and whose values it may change or replace. */
  namesAtRisk(): string[] {
    const [{ facts }, reached] = [this.#node, this.#reached];
    const changes = guessChanges(facts, reached, this.#above);
    const isAtRisk = (name: string) =>
      facts.binds.has(name) ||
      changes.has(globalName(name)) ||
      regionsUnder(name, reached).some(({ resource }) => changes.has(resource));
    return namesAmong(reached.inputs.keys()).filter(isAtRisk);
  }

  /** Brings the memory up to date, too. */
  finish(observed: Observation, ending: Ending, restartNoteOf: (cellId: string) => string | undefined): CellRun {
    const { cellId, facts, run: earlier } = this.#node;
    // What it has been seen to read takes the place of what it was expected to.
    const tables = observed.disk.names.map(globalName).filter((name) => this.#above.get(name));
    const expectedOthers = readBefore(facts, earlier).length > 0;
    if (tables.length > 0 || expectedOthers) this.#reached = reach(facts, this.#above, tables);
    const { inputs, traits } = this.#reached;
    const current = this.#currentObjectsUsed(observed);
    // Reads come first, while the memory still shows what the cell found.
    const seeded = seededFirst(facts, this.#above);
    const settings = [
      ...optionsRead(traits, ending),
      ...(traits.has('seeds') ? generatorsUsed(traits) : []),
      ...observed.settings.map(({ name }) => setting(name)),
      ...observed.modules.map(([name]) => moduleState(name)),
      ...current.flatMap(([name, isSame]) => (isSame ? moduleState(name) : [])),
    ];
    const changed = observed.changed.flatMap(({ handle }) => this.#memory.regionOf(handle) ?? []);
    for (const resource of [...inputs.keys(), ...changed, ...settings])
      if (!seeded.includes(resource)) this.#read(resource, ending.heldResults);
    const usedOnDisk = recordDisk(observed.disk, this.#above, this.#memory.disk);
    for (const [resource, read] of usedOnDisk.reads) this.#reads.set(resource, read);
    for (const [resource, write] of usedOnDisk.writes) this.#writes.set(resource, write);
    const needsRestart =
      this.#restartNote(ending.stuck) ??
      this.#survivorNote(observed) ??
      numberingNote(facts, this.#above) ??
      this.#inherited(restartNoteOf);

    this.#memory.lose(observed.lost);
    this.#writeValues(observed);
    const stored = observed.changed.some(
      ({ traits }) => traits.includes('stored-database') && traits.includes('external'),
    );
    this.#writeRows(observed, stored || (traits.has('writes-sql') && traits.has('external')));
    this.#writeSettings(observed, seeded);
    this.#writeLasting(observed);
    for (const [name] of current) this.#writeUnheld(moduleState(name));

    const expected = guessChanges(facts, this.#reached, this.#above);
    for (const name of facts.binds.keys()) expected.set(globalName(name), 'likely');
    if (!facts.parses && earlier) {
      const lost = [...earlier.writes.keys(), ...earlier.owes].filter(
        (resource) => !isInLibrary(resource) && !isRegionOf(resource, cellId),
      );
      for (const resource of lost) expected.set(resource, 'likely');
    }
    const failed = ending.status !== 'ok';
    // Had it not failed, it would have written its files again.
    for (const resource of failed ? [...(earlier?.writes.keys() ?? []), ...(earlier?.owes ?? [])] : [])
      if (isOnDisk(resource)) expected.set(resource, 'likely');
    const unwritten = [...expected.keys()].filter((resource) => !this.#writes.has(resource));
    return {
      facts,
      reads: this.#reads,
      writes: this.#writes,
      alsoRead: [...tables, ...usedOnDisk.reads.keys()],
      effects: observed.disk.effects,
      fileChanges: observed.disk.changes,
      profiles: new Map(observed.profiles),
      readsWidget: observed.disk.readsWidget,
      count: observed.count,
      hasResult: observed.hasResult && !ending.loaded,
      loaded: ending.loaded,
      mayWrite: unwritten,
      traits: stored ? new Set([...traits, 'writes-sql']) : traits,
      failure: failed ? (this.#node.current && earlier?.failure) || { cellId, version: newVersion() } : undefined,
      owes: failed ? unwritten.filter((resource) => expected.get(resource) === 'likely') : [],
      interrupted: ending.status === 'interrupted',
      needsRestart,
    };
  }

  /** Each with whether the cell went on with the one that it found. */
  #currentObjectsUsed({ current }: Observation): Observation['current'] {
    const { traits } = this.#reached;
    return current.filter(([name, isSame]) => {
      const usedWith = CURRENT_OBJECTS.find((each) => each.name === name)?.['used-with'] ?? '';
      return (
        optionsRead(traits, NOTHING_SHOWN).includes(setting(usedWith)) &&
        !(isSame && traits.has(detail('renews', name)))
      );
    });
  }

  #read(resource: Resource, heldResults: HeldResults | undefined): void {
    const definition = this.#reached.inputs.get(resource) ?? this.#above.get(resource);
    const inPlace =
      this.#memory.isAsItMustBe(resource, definition?.write) ||
      this.#memory.versionOf(resource) === (definition?.write.version ?? UNSET);
    const wrong = definition?.sure === false || !inPlace || heldOtherResult(resource, definition?.write, heldResults);
    this.#reads.set(resource, {
      write: definition?.write,
      from: definition?.cellId,
      despite: definition?.failure,
      wrong,
    });
  }

  #restartNote(stuck: readonly string[]): string | undefined {
    // What the cell sets anew is as good as undone.
    const overwritten = new Set([...this.#patches.map(patchesTo), ...this.#registries]);
    for (const [resource, { write }] of this.#reads) {
      const lingers =
        resource.kind === 'module-state' && this.#memory.versionOf(resource) !== (write?.version ?? UNSET);
      if ((lingers || stuck.map(setting).includes(resource)) && !overwritten.has(resource))
        return restartNote(resource.name);
    }
    return undefined;
  }

  /** Running a cell again doesn't make anew what a library keeps and hands out. */
  #survivorNote({ made }: Observation): string | undefined {
    const { cellId, run, repeats } = this.#node;
    for (const { name, digest } of made.filter(({ survived }) => survived)) {
      const resource = region(cellId, name);
      const earlier = run?.writes.get(resource);
      // Only an edit of this cell, with no other cell at work on the object, accounts for a difference.
      const isAccountedFor = repeats === 'statements' && this.#memory.versionOf(resource) === earlier?.version;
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

  #writeValues({ made, changed, bound, deleted, starred, disk }: Observation): void {
    const { cellId, facts } = this.#node;
    const memory = this.#memory;
    for (const { handle, name } of made) memory.nameRegion(handle, region(cellId, name));
    for (const holder of changed) {
      const resource = memory.regionOf(holder.handle);
      if (!resource) continue;
      const { version } = this.#write(resource, holder, undefined, this.#above.get(resource)?.write);
      if (memory.isPresent(holder.handle)) memory.put(resource, version, holder);
      else memory.spoil(holder.handle);
    }
    for (const holder of made) {
      const resource = region(cellId, holder.name);
      if (holder.survived) memory.spoil(resource);
      memory.put(resource, this.#write(resource, holder, holder.name).version, holder);
    }
    for (const binding of bound) {
      const { name, digest } = binding;
      const star = Object.hasOwn(starred, name) && !facts.binds.has(name) ? starred[name] : undefined;
      const imported = star ? `${star}.${name}` : facts.binds.get(name)?.imported;
      let write = this.#write(globalName(name), binding, name);
      if (imported !== undefined) {
        // Whichever cell imports it, and however often, it is the same thing.
        const files = disk.ownModules[star ?? imported];
        const [version, statement] = [
          `${name}=${imported}:${digest}${files?.map(({ version }) => version) ?? ''}`,
          star ?? write.statement,
        ];
        write = {
          ...write,
          version,
          traits: [...new Set([...write.traits, ...traitsOfImport(imported)])],
          imported,
          statement,
          files: files && new Map(files.map((file) => [onDisk('file', file.name), file.version])),
        };
        this.#writes.set(globalName(name), write);
      }
      memory.put(globalName(name), write.version, binding, binding.keepable);
    }
    for (const name of deleted.map(globalName)) {
      this.#writes.set(name, NOTHING);
      memory.remove(name);
    }
  }

  /** `name` is the one that the cell put it under, and `before` is what it was if the cell only changed it. */
  #write(resource: Resource, holder: Holder, name: string | undefined, before: Write = NOTHING): Write {
    const { facts, run } = this.#node;
    const bind = name === undefined ? undefined : facts.binds.get(name);
    const hasCode = holder.traits.includes('code');
    // The helper sees the globals that code reads. What it does to them, and the names in its strings, are in the syntax.
    const codeTraits = [...(bind?.code ?? facts.code).traits, ...(bind?.statement ? [] : this.#reached.codeTraits)];
    const regions = holder.regions.flatMap((handle) => this.#memory.regionOf(handle) ?? []);
    const names = [...holder.names, ...(bind?.mentions ?? []), ...(hasCode ? (bind?.code?.names ?? []) : [])];
    const leadsTo = [...new Set([...regions, ...names.map(globalName), ...before.leadsTo.filter(isName)])];
    const traits = [
      ...new Set([
        ...holder.traits.map(receivedTrait),
        ...before.traits.filter((trait) => trait !== 'external'),
        ...(hasCode ? codeTraits : []),
        ...(bind?.sql ?? []),
      ]),
    ];

    const earlier = run?.writes.get(resource);
    const isSame =
      earlier?.digest === holder.digest &&
      haveSameItems(earlier.leadsTo, leadsTo) &&
      isRepeated(resource, earlier, this.#node);
    const version = isSame ? earlier.version : newVersion();
    const alias = isName(resource) ? aliasOf(resource.name, facts, this.#above) : undefined;
    const write = isSame
      ? earlier
      : { version, leadsTo, traits, alias, digest: holder.digest, statement: bind?.statement };
    this.#writes.set(resource, write);
    return write;
  }

  /** The rows that its queries left to be fetched. With `forGood`, to bring them back would repeat a write. */
  #writeRows({ made }: Observation, forGood: boolean): void {
    const { cellId, facts } = this.#node;
    const cursors = made.flatMap(({ name, traits }) => (traits.includes('cursor') ? region(cellId, name) : []));
    for (const resource of [...rowsUsed(facts, this.#reached).keys(), ...cursors.map(rowsIn)])
      this.#writeUnheld(resource, { traits: forGood ? ['external'] : [] });
  }

  /** For what has no digest. A run with the same inputs makes the same version. */
  #nextVersion(resource: Resource): string {
    const { run, repeats } = this.#node;
    return (repeats === 'all' && run?.writes.get(resource)?.version) || newVersion();
  }

  /** For what the helper has no handle on. */
  #writeUnheld(resource: Resource, given: Partial<Write> = {}): void {
    const version = given.version ?? this.#nextVersion(resource);
    this.#writes.set(resource, { ...NOTHING, ...given, version });
    this.#memory.put(resource, version, { handle: 0, regions: [] });
  }

  /** A setting's version is its content, so a cell that leaves it as it did last time affects no other. */
  #writeSettings({ settings }: Observation, seeded: readonly Resource[]): void {
    const memory = this.#memory;
    for (const resource of seeded) {
      const version = memory.versionOf(resource);
      if (version) this.#writes.set(resource, { ...NOTHING, version });
    }
    for (const snapshot of settings) {
      const resource = setting(snapshot.name);
      // Numbers from a generator that no one seeded are meant to differ each time.
      if (isGenerator(resource) && memory.versionOf(resource) === UNSET && !this.#reached.traits.has('seeds')) {
        memory.discard(snapshot.handle);
        continue;
      }
      const version = snapshot.keepable ? `${snapshot.name}:${snapshot.digest}` : this.#nextVersion(resource);
      this.#writes.set(resource, { version, leadsTo: snapshot.names.map(globalName), traits: [] });
      memory.put(resource, version, snapshot, snapshot.keepable);
    }
  }

  /** What it did to modules, which can't be put back. */
  #writeLasting({ modules }: Observation): void {
    for (const [name, digest] of modules) this.#writeUnheld(moduleState(name), { version: `${name}:${digest}` });
    for (const resource of this.#registries) {
      // The library may call what it was given from any cell that uses it, and that code reads globals.
      const given = [...this.#reached.inputs.values()].filter((input) => input?.write.traits.includes('code'));
      const names = [this.#above.get(resource), ...given].flatMap((each) => each?.write.leadsTo.filter(isName) ?? []);
      const own = Array.from(this.#node.facts.code.names, globalName);
      this.#writeUnheld(resource, { leadsTo: [...new Set([...names, ...own])] });
    }
  }
}
