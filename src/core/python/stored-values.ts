// Which runs are stored, and which stored run may stand in for a cell. The helper compares contents, and has the last word.

import type { CellNode, DependencyGraph } from '../dataflow/graph.ts';
import type { CellRun } from '../dataflow/history.ts';
import { globalName, isInObjects, isOnDisk, namesAmong, type Resource } from '../dataflow/resource.ts';
import type { CellResult } from '../notebook/cell.ts';
import type { TrackerHost } from '../running/tracker.ts';
import type { Stored, StoredRun, ValueStore } from '../running/value-store.ts';
import { SourceHashes } from '../text.ts';
import { isResultName } from './analysis/signs.ts';
import { candidateOf } from './candidate.ts';
import type { HelperLine } from './helper.ts';
import { isUnseenSetter, packageOf } from './libraries.ts';
import type { Memory } from './memory.ts';
import type { Handle } from './observation.ts';
import { detailsOf, type Flag } from './traits.ts';

/** For `before`. `atRisk` are the names whose values the cell may change or replace. */
export interface StoreWish {
  readonly minMs: number;
  readonly isSlow: boolean;
  readonly atRisk: readonly string[];
}

/** Each setting with its snapshot, or null where no cell has changed it. */
type SettingHandles = readonly (readonly [string, Handle | null])[];

export interface StoreRequest extends Pick<ValueStore, 'folder' | 'prefix' | 'maxBytes'> {
  readonly source: string;
  readonly reads: readonly string[];
  /** The settings that it read as it found them, and those that it changed as it left them. */
  readonly found: SettingHandles;
  readonly left: SettingHandles;
  readonly ancestors: readonly string[];
  readonly shown: CellResult;
  readonly about: StoredRun;
}

export interface FindRequest {
  readonly folder: string;
  readonly files: readonly string[];
  readonly reads: readonly string[];
  readonly found: SettingHandles;
}

export interface Loaded {
  readonly shown: CellResult;
  readonly about: StoredRun;
}

/** Code with one of these may do what the helper doesn't see. */
const UNSEEN: readonly Flag[] = ['everything', 'anything', 'setup', 'thread', 'workers', 'writes-sql'];
const HIDDEN_STATE = "it has to do with a library's hidden state";
const MOST_TRIED = 20;

const isHidden = ({ kind }: Resource) => kind === 'module-state' || kind === 'rows';

function whyNotStored({ reads, writes, effects, traits, needsRestart }: CellRun): string | undefined {
  if (effects.length > 0 || [...writes.keys()].some(isOnDisk)) return 'it has effects';
  if (UNSEEN.some((trait) => traits.has(trait))) return 'it may do what is not seen';
  if (needsRestart || [...reads.values()].some(({ wrong }) => wrong)) return 'it is not up to date';
  if ([...writes.keys()].some(isHidden) || [...reads].some(([resource, { write }]) => isHidden(resource) && write))
    return HIDDEN_STATE;
  const asksEnvironment = [...reads.keys()].some(({ kind, name }) => kind === 'setting' && name === 'environment');
  return asksEnvironment ? 'it reads the environment' : undefined;
}

/** The libraries in which a cell sets what the helper can't see, such as a seed of their own. */
function configuredBy({ facts, traits, inputs }: CellNode): string[] {
  return detailsOf(traits, 'configures').flatMap((path) => {
    const [root = '', ...rest] = path.split('.');
    const imported =
      facts.binds.get(root)?.imported ??
      inputs.find(({ resource }) => resource === globalName(root))?.write.imported ??
      detailsOf(traits, 'imports').find((each) => each.split('.').at(-1) === root);
    return imported && isUnseenSetter([imported, ...rest].join('.')) ? packageOf(imported) : [];
  });
}

/** What keeps a cell from being stored or loaded, in the code around it. */
function whyNotHere(graph: DependencyGraph, node: CellNode): string | undefined {
  const [index, libraries] = [graph.indexOf(node.cellId), detailsOf(node.traits, 'library')];
  const above = [...Array(index).keys()].flatMap((each) => graph.at(each) ?? []);
  if (node.inputs.some(({ resource }) => isHidden(resource)) || detailsOf(node.traits, 'registers').length > 0)
    return HIDDEN_STATE;
  if (configuredBy(node).length > 0 || above.flatMap(configuredBy).some((each) => libraries.includes(each)))
    return HIDDEN_STATE;
  return hasToDoWithResults(graph, node) ? 'it has to do with `_`' : undefined;
}

/** A loaded cell binds none of IPython's names for results, and what those hold is not compared. */
function hasToDoWithResults(graph: DependencyGraph, { cellId, facts }: CellNode): boolean {
  if (facts.traits.has('reads-results')) return true;
  if (!facts.result && !facts.underscore) return false;
  const index = graph.indexOf(cellId);
  const takesFromIt = (node: CellNode | undefined) =>
    node?.inputs.some((input) => input.cellId === cellId && isResultName(input.resource.name));
  return graph.cells.some(({ source }, at) => at > index && /\b(_|Out)/.test(source) && takesFromIt(graph.at(at)));
}

function ancestorsOf(graph: DependencyGraph, node: CellNode): Set<CellNode> {
  const found = new Set([node]);
  for (const { inputs } of found) {
    for (const { cellId } of inputs) {
      const writer = graph.at(graph.indexOf(cellId));
      if (writer) found.add(writer);
    }
  }
  found.delete(node);
  return found;
}

export class StoredValues {
  /** By cell id, why its last run was not stored although it was slow. */
  readonly refusals = new Map<string, string>();
  hasStored = false;
  readonly #helper: HelperLine;
  readonly #memory: Memory;
  readonly #host: Pick<TrackerHost, 'valueStore' | 'lastMs'>;
  readonly #hashes = new SourceHashes();
  readonly #listed = new WeakMap<DependencyGraph, ReturnType<ValueStore['list']> | undefined>();
  /** The cells for which nothing fitted, for as long as the notebook stays as it was then. */
  #missed = { cells: [] as DependencyGraph['cells'], ids: new Set<string>() };

  constructor(helper: HelperLine, memory: Memory, host: Pick<TrackerHost, 'valueStore' | 'lastMs'>) {
    this.#helper = helper;
    this.#memory = memory;
    this.#host = host;
  }

  /** The stored run that is likely to fit, going by the code above the cell. */
  likelyFor(graph: DependencyGraph, index: number): Stored | undefined {
    const node = graph.get(index);
    const runs = this.#runsOf(graph, node);
    if (runs.length === 0 || (this.#missed.cells === graph.cells && this.#missed.ids.has(node.cellId)))
      return undefined;
    const ancestors = [...ancestorsOf(graph, node)];
    if ([node, ...ancestors].some(({ mismatches }) => mismatches.some((each) => isOnDisk(each.resource) && each.read)))
      return undefined;
    const [above, now] = [new Set(this.#hashesAbove(graph, index)), ancestors.map((each) => this.#hashOf(each))];
    const run = runs.find(
      (run) => run.ancestors.every((hash) => above.has(hash)) && now.every((hash) => run.above.includes(hash)),
    );
    return run && { storedAt: run.storedAt, names: run.names };
  }

  /** Nothing where the cell has no stored run. */
  findRequest(graph: DependencyGraph, node: CellNode, reads: readonly string[]): FindRequest | undefined {
    const files = this.#runsOf(graph, node).map(({ file }) => file);
    const folder = files.length > 0 && this.#host.valueStore?.()?.folder;
    return folder ? { folder, files: files.slice(0, MOST_TRIED), reads, found: this.settingsInPlace() } : undefined;
  }

  noteMiss({ cells }: DependencyGraph, cellId: string): void {
    if (this.#missed.cells !== cells) this.#missed = { cells, ids: new Set() };
    this.#missed.ids.add(cellId);
  }

  wishFor(graph: DependencyGraph, node: CellNode, namesAtRisk: () => readonly string[]): StoreWish | undefined {
    const { minMs } = this.#host.valueStore?.() ?? {};
    if (minMs === undefined || candidateOf(graph, graph.indexOf(node.cellId)).effects.length > 0) return undefined;
    const lastMs = this.#host.lastMs(node.cellId) ?? 0;
    const isQuick = node.run?.facts === node.facts && lastMs < minMs / 2;
    return { minMs, isSlow: lastMs >= minMs, atRisk: isQuick ? [] : namesAtRisk() };
  }

  settingsInPlace(): SettingHandles {
    return [...this.#memory.present()].flatMap(([resource]) =>
      resource.kind === 'setting' ? [[resource.name, this.#memory.handleOf(resource) ?? null] as const] : [],
    );
  }

  /** For a cell that has just run, and that the helper holds ready. `found` is from before it ran. */
  async store(graph: DependencyGraph, cellId: string, found: SettingHandles, shown: CellResult): Promise<void> {
    const [index, store] = [graph.indexOf(cellId), this.#host.valueStore?.()];
    const node = graph.at(index);
    const refusal = node?.run && (whyNotStored(node.run) ?? whyNotHere(graph, node));
    const request = store && node?.run && !refusal ? this.#requestFor(graph, node, node.run, found) : undefined;
    const { folder = '', prefix = '', maxBytes = 0 } = store ?? {};
    const answer = await this.#helper.ask(
      'store_run',
      request ? { ...request, folder, prefix, maxBytes, shown } : null,
    );
    const why = refusal ?? answer;
    this.hasStored ||= !why;
    if (why) this.refusals.set(cellId, why);
    else this.refusals.delete(cellId);
    this.#missed.ids.delete(cellId);
  }

  #requestFor(
    graph: DependencyGraph,
    node: CellNode,
    { reads, writes, facts, profiles }: CellRun,
    found: SettingHandles,
  ) {
    const [before, now] = [new Map(found), new Map(this.settingsInPlace())];
    const settingsAmong = (resources: Iterable<Resource>, handles: typeof now): SettingHandles =>
      [...resources].flatMap(({ kind, name }) =>
        kind === 'setting' ? [[name, handles.get(name) ?? null] as const] : [],
      );
    const ancestors = [...ancestorsOf(graph, node)];
    // What it was slow to make matters more than a counter or an import.
    const objects = [...writes.keys()].filter(isInObjects).map(({ name }) => name);
    const about = {
      storedAt: Date.now(),
      ms: this.#host.lastMs(node.cellId) ?? 0,
      names: [...new Set(objects.length > 0 ? objects : profiles.keys())],
      ancestors: ancestors.map((each) => this.#hashOf(each)),
      above: this.#hashesAbove(graph, graph.indexOf(node.cellId)),
    };
    return {
      source: facts.source,
      reads: namesAmong(reads.keys()),
      found: settingsAmong(reads.keys(), before),
      left: settingsAmong(writes.keys(), now).filter(([, handle]) => handle !== null),
      ancestors: ancestors.map(({ cellId }) => cellId),
      about,
    };
  }

  #runsOf(graph: DependencyGraph, node: CellNode): readonly (StoredRun & { readonly file: string })[] {
    if (!this.#listed.has(graph)) this.#listed.set(graph, this.#host.valueStore?.()?.list());
    const runs = this.#listed.get(graph)?.get(node.source);
    return runs && !whyNotHere(graph, node) ? runs : [];
  }

  #hashOf({ cellId: id, source }: CellNode): string {
    return this.#hashes.of({ id, source });
  }

  #hashesAbove({ cells }: DependencyGraph, index: number): string[] {
    return cells.slice(0, index).flatMap((cell) => (cell.type === 'code' ? this.#hashes.of(cell) : []));
  }
}
