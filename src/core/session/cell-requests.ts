import type { ShownChange } from '../approval/card.ts';
import type { NotebookNeed } from '../approval/modes.ts';
import { SaysoError } from '../errors.ts';
import { isFolded } from '../notebook/cell.ts';
import { applyOperations, targetOf } from '../notebook/operations.ts';
import type { Scratch } from '../running/scratch.ts';
import type { RunIntent, RunPlan } from '../running/types.ts';
import { hashSource } from '../text.ts';
import type { TryRequest } from '../trying/types.ts';
import type { OpenNotebook } from '../workspace.ts';
import {
  type AgentEdit,
  applyAgentEdits,
  checkWritable,
  inBatch,
  type ResolvedEdit,
  staleCell,
  writable,
} from './agent-edits.ts';
import { type Amended, showAmended } from './amend.ts';
import type { Asker, Handler } from './requests.ts';

const CELLS_LOOKED_AT = 50;
const MOST_FILES = 3;

export interface CellsWish {
  readonly edits: readonly AgentEdit[];
  /** The cells to run once the changes are made. */
  readonly runIds: readonly string[];
  readonly stopOnError?: boolean;
  readonly restarts?: boolean;
  /** It runs in place of `runIds`. */
  readonly scratch?: Scratch;
}

/** Changes to cells and a run of cells, alone or together. */
export interface CellsRequest {
  readonly kind: 'cells';
  readonly notebook: OpenNotebook;
  /** Lower for one that was asked earlier. It stays the same when the changes land. */
  readonly sequence: number;
  /** Those still to be made. */
  readonly edits: readonly AgentEdit[];
  /** Those that are in the notebook already, whatever becomes of the run. */
  readonly landed: readonly ShownChange[];
  /** As in the wish. */
  readonly runIds: readonly string[];
  readonly intent: RunIntent;
  /** The cells that no other request may touch while this one waits. */
  readonly targets: readonly string[];
  /** For each target that should be there: its source when the agent asked, or since the changes landed. */
  readonly sources: ReadonlyMap<string, string | undefined>;
  /** What it was made from, if the person has amended it. */
  readonly amended?: Amended;
}

let asked = 0;
/** By notebook and cell, the sequence of the request that added it. */
const addedBy = new WeakMap<OpenNotebook, Map<string, number>>();

export function cellsRequest(notebook: OpenNotebook, wish: CellsWish): CellsRequest {
  const { edits, runIds, stopOnError, restarts, scratch } = wish;
  const idsOf = (kind: AgentEdit['kind']) => edits.filter((edit) => edit.kind === kind).map(targetOf);
  const [added, deletedIds] = [new Set(idsOf('insert')), idsOf('delete')];
  const targets = [...new Set([...edits.map(targetOf), ...runIds])];
  return {
    kind: 'cells',
    notebook,
    sequence: asked++,
    edits,
    landed: [],
    runIds,
    intent: {
      cellIds: runIds.filter((id) => !deletedIds.includes(id)),
      deletedIds,
      stopOnError,
      restarts,
      ...scratch?.intent,
    },
    targets,
    sources: new Map(targets.filter((id) => !added.has(id)).map((id) => [id, notebook.document.find(id)?.source])),
  };
}

export function mayRun({ intent }: CellsRequest): boolean {
  return intent.cellIds.length > 0 || intent.deletedIds?.length !== 0;
}

/** In Ask to run, its changes need no yes. A batch that holds a delete waits as a whole. */
export function landsEarly({ edits, intent }: CellsRequest): boolean {
  return edits.length > 0 && intent.deletedIds?.length === 0;
}

/** Whether it asks to run the cell or, with `orEdit`, to edit it. */
export function asksToRun({ edits, intent }: CellsRequest, cellId: string, orEdit: boolean): boolean {
  const rewrites = (edit: AgentEdit) => edit.kind === 'update' && edit.cellId === cellId;
  // The person's run of a cell is no yes to a restart.
  return !intent.restarts && (intent.cellIds.includes(cellId) || (orEdit && edits.some(rewrites)));
}

export const cellsHandler: Handler<CellsRequest> = {
  check(request, asker) {
    const { path, kernel } = request.notebook;
    const resolved = resolve(request, asker);
    const changes = netChanges(request.landed, show(request.notebook, resolved));
    const plan = mayRun(request) ? planWith(request.notebook, intentOf(request, asker), resolved) : null;
    const needs = new Set<NotebookNeed>(changes.map(({ kind }) => (kind === 'unfold' ? 'fold' : kind)));
    if (plan?.cells.length) needs.add('run');
    const [applied, amended] = [request.landed.length > 0, showAmended(request, resolved)];
    return {
      subject: {
        kind: 'cells',
        notebookPath: path,
        language: kernel.info.language,
        changes,
        applied,
        plan,
        changedFiles: plan ? filesBehind(request.notebook, plan) : undefined,
        ...amended,
      },
      needs: [...needs],
      isWrite: true,
      alwaysAsks: plan?.cells.some(({ needs }) => needs.includes('by-hand')),
    };
  },

  apply(request, asker, { subject }, asked) {
    const { notebook } = request;
    const { session } = asker;
    const planned = (subject.kind === 'cells' && subject.plan?.cells) || [];
    // No card of this request shows these cells, so their own cards must be answered first.
    if (!asked) for (const { cellId } of planned) checkFree(request, cellId, asker);
    land(request, asker);
    if (planned.length === 0) return null;
    const run = notebook.runner.start(intentOf(request, asker), {
      sessionId: session.id,
      sources: new Map(planned.map(({ cellId, source }) => [cellId, source])),
      alsoRuns: () => !asked && session.runsWithoutAsking,
    });
    session.turns.follow(asker.callId, notebook, run);
    return session.own(run);
  },
};

/** The causes are among the first cells. */
function filesBehind({ runner }: OpenNotebook, { cells }: RunPlan): string[] | undefined {
  const causes = cells.slice(0, CELLS_LOOKED_AT).flatMap(({ cellId }) => runner.status(cellId).cause?.file ?? []);
  return causes.length > 0 ? [...new Set(causes)].slice(0, MOST_FILES) : undefined;
}

/** The run that a yes would start. */
export function asTry(request: CellsRequest, asker: Asker): TryRequest {
  return { intent: intentOf(request, asker), pending: resolve(request, asker).map(({ operation }) => operation) };
}

/** Checks again, and makes the changes. Gives what is left of the request. */
export function land(request: CellsRequest, asker: Asker): CellsRequest {
  const { notebook, sequence, targets } = request;
  const { document, consent, path } = notebook;
  const resolved = resolve(request, asker);
  const changes = show(notebook, resolved);
  if (changes.length === 0) return { ...request, edits: [] };

  for (const { cellId, before, after } of changes)
    consent.noteAgentCode(after, { id: cellId, source: before }, document.cells);
  const operations = resolved.map(({ operation }) => operation);
  const transaction = document.apply(operations, { kind: 'agent', sessionId: asker.session.id });
  asker.session.turns.note(asker.callId, path, transaction, new Map(changes.map(({ cellId, name }) => [cellId, name])));

  const adders = addedBy.get(notebook) ?? new Map<string, number>();
  addedBy.set(notebook, adders);
  for (const { kind, cellId } of changes) if (kind === 'add') adders.set(cellId, sequence);
  const present = targets.flatMap((cellId) => document.find(cellId) ?? []);
  return { ...request, edits: [], landed: changes, sources: new Map(present.map(({ id, source }) => [id, source])) };
}

/** The edits as they would be made after the `earlier` ones of other requests. It throws if the request can no longer be done. */
export function resolve(request: CellsRequest, asker: Asker, earlier: readonly ResolvedEdit[] = []): ResolvedEdit[] {
  const { notebook, sources, edits, sequence } = request;
  checkWritable(notebook);
  notebook.checkFile?.();
  for (const [cellId, source] of sources) {
    try {
      const cell = writable(notebook.document.find(cellId), cellId);
      checkFree(request, cellId, asker);
      if (cell.source !== source) throw staleCell(cell, hashSource(source ?? ''));
    } catch (error) {
      throw inBatch(error, edits.find((edit) => targetOf(edit) === cellId)?.batchIndex, cellId);
    }
  }
  const askedLater = (cellId: string): boolean => (addedBy.get(notebook)?.get(cellId) ?? -1) > sequence;
  const copy = applyOperations(
    notebook.document.notebook,
    earlier.map(({ operation }) => operation),
  );
  return joinRewrites(applyAgentEdits(copy, edits, askedLater));
}

/** Several edits of one cell's source become one, so that the person has one text to read, edit or leave out. */
function joinRewrites(resolved: readonly ResolvedEdit[]): ResolvedEdit[] {
  const isRewrite = (edit: ResolvedEdit) => describe(edit).kind === 'edit';
  const lastOf = new Map(resolved.filter(isRewrite).map((edit) => [edit.cell.id, edit]));
  return resolved.flatMap((edit) => {
    if (!isRewrite(edit)) return edit;
    const last = lastOf.get(edit.cell.id);
    lastOf.delete(edit.cell.id);
    return last && describe(last).after !== edit.cell.source ? { ...edit, operation: last.operation } : [];
  });
}

/** Once the agent's changes have landed, all that can follow is the person's text for the same cells. */
function netChanges(landed: readonly ShownChange[], toMake: readonly ShownChange[]): readonly ShownChange[] {
  if (landed.length === 0) return toMake;
  const texts = new Map(toMake.map(({ cellId, after }) => [cellId, after]));
  return landed.map((change) => ({ ...change, after: texts.get(change.cellId) ?? change.after }));
}

/** What would run, and what would be left stale, once the changes are made. Null where there is neither. */
export function planWith(
  { runner }: OpenNotebook,
  intent: RunIntent,
  resolved: readonly ResolvedEdit[],
): RunPlan | null {
  const { cells, left, restarts } = runner.plan(
    intent,
    resolved.map(({ operation }) => operation),
  );
  if (cells.length + left.length === 0) return null;
  // Until an edit lands, nothing says whose it is.
  const edited = new Set(resolved.map(describe).flatMap(({ kind, cellId }) => (kind === 'edit' ? cellId : [])));
  return {
    cells,
    restarts,
    left: left.map((cell) => (edited.has(cell.cellId) ? { ...cell, hold: 'agent-code' } : cell)),
  };
}

export function show({ runner, document }: OpenNotebook, resolved: readonly ResolvedEdit[]): ShownChange[] {
  const operations = resolved.map(({ operation }) => operation);
  const name = (cellId: string): string => runner.name(cellId, operations);
  const anchors = new Map<string, string | null>();
  return resolved.map((edit) => {
    const { operation } = edit;
    const shown = { ...describe(edit), name: name(edit.cell.id) };
    if (!('after' in operation)) return shown;
    const { after } = operation;
    const anchor = after === null || document.find(after) ? after : (anchors.get(after) ?? null);
    anchors.set(shown.cellId, anchor);
    const text = after === null ? 'at the top' : `below ${name(after)}`;
    return { ...shown, place: { after: anchor, text } };
  });
}

function describe({ operation, cell }: ResolvedEdit): Omit<ShownChange, 'name'> {
  const same = { cellId: cell.id, cellType: cell.type, before: cell.source, after: cell.source };
  if (operation.kind === 'insert') return { ...same, kind: 'add', before: '' };
  if (operation.kind === 'delete') return { ...same, kind: 'delete', after: '' };
  if (operation.kind === 'move') return { ...same, kind: 'move' };
  const { source } = operation.fields;
  if (source !== undefined) return { ...same, kind: 'edit', after: source };
  return { ...same, kind: isFolded(cell) ? 'unfold' : 'fold' };
}

function intentOf(request: CellsRequest, asker: Asker): RunIntent {
  return { ...request.intent, isWaitedOn: (cellId) => rivalCard(request, cellId, asker) !== undefined };
}

/** The id of the card that waits on this cell, if it is another request's. */
function rivalCard({ notebook, sequence }: CellsRequest, cellId: string, asker: Asker): string | undefined {
  const waiting = asker.cards.waitingOn(notebook, cellId);
  return waiting?.request.sequence === sequence ? undefined : waiting?.card.id;
}

function checkFree(request: CellsRequest, cellId: string, asker: Asker): void {
  const existingProposalId = rivalCard(request, cellId, asker);
  if (existingProposalId === undefined) return;
  const message = 'Another request for this cell is waiting for the person. Try again once it is answered.';
  throw new SaysoError('PROPOSAL_ALREADY_PENDING', message, { cellId, existingProposalId });
}
