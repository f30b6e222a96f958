import type { ShownChange } from '../approval/card.ts';
import type { Proposal } from '../approval/decide.ts';
import type { NotebookNeed } from '../approval/modes.ts';
import { SaysoError } from '../errors.ts';
import type { Operation } from '../notebook/operations.ts';
import type { Run, RunIntent, RunPlan } from '../running/types.ts';
import { hashSource } from '../text.ts';
import type { OpenNotebook } from '../workspace.ts';
import {
  type Change,
  checkWritable,
  type Resolved,
  resolveChanges,
  staleCell,
  targetOfChange,
  writableCell,
} from './changes.ts';
import type { Job } from './job.ts';
import type { Session } from './session.ts';

export interface CellsWish {
  readonly changes: readonly Change[];
  /** The cells to run once the changes are made. */
  readonly runIds: readonly string[];
  readonly stopOnError?: boolean;
}

/** The other waiting requests in the same notebook. */
export interface Rivals {
  /** The id of the card that waits on this cell, if it isn't the job's own. */
  holderOf(job: CellsJob, cellId: string): string | undefined;
  /** The jobs whose cards came before this one's, and still wait. */
  before(job: CellsJob): readonly CellsJob[];
}

/** Changes to cells and a run of cells, alone or together. */
export class CellsJob implements Job<Run | null> {
  static #made = 0;
  /** Lower for a job that was asked for earlier. */
  readonly sequence = CellsJob.#made++;
  readonly notebook: OpenNotebook;
  readonly targets: readonly string[];
  readonly intent: RunIntent;
  readonly #wish: CellsWish;
  readonly #session: Session;
  readonly #rivals: Rivals;
  /** The source that each target had when the agent asked, or has had since the changes landed. */
  readonly #sources = new Map<string, string>();
  /** Cells added by requests that came later and were answered sooner. */
  readonly #overtakers = new Set<string>();
  #landed: readonly ShownChange[] | undefined;

  constructor(notebook: OpenNotebook, wish: CellsWish, session: Session, rivals: Rivals) {
    this.notebook = notebook;
    this.#wish = wish;
    this.#session = session;
    this.#rivals = rivals;
    const deletedIds = wish.changes.flatMap((change) => (change.kind === 'delete' ? [change.cellId] : []));
    this.intent = {
      cellIds: wish.runIds.filter((id) => !deletedIds.includes(id)),
      deletedIds,
      stopOnError: wish.stopOnError,
    };
    this.targets = [...new Set([...wish.changes.map(targetOfChange), ...wish.runIds])];
  }

  /** The changes are in the notebook, whatever becomes of the run. */
  get hasLanded(): boolean {
    return (this.#landed?.length ?? 0) > 0;
  }

  get mayRun(): boolean {
    return this.intent.cellIds.length > 0 || this.intent.deletedIds?.length !== 0;
  }

  edits(cellId: string): boolean {
    return this.#wish.changes.some((change) => change.kind === 'update' && change.cellId === cellId);
  }

  check(): Proposal {
    const { path, kernel } = this.notebook;
    const resolved = this.#resolve();
    const changes = this.#landed ?? this.#show(resolved);
    const plan = this.#plan(resolved.map(({ operation }) => operation));
    const needs = new Set<NotebookNeed>(changes.map(({ kind }) => (kind === 'unfold' ? 'fold' : kind)));
    if (plan) needs.add('run');
    return {
      subject: {
        kind: 'cells',
        notebookPath: path,
        language: kernel.info.language,
        changes,
        applied: this.hasLanded,
        plan,
      },
      needs: [...needs],
      isWrite: true,
      alwaysAsks: plan?.cells.some(({ needs }) => needs.includes('by-hand')),
    };
  }

  /** A batch that holds a delete waits as a whole. */
  landEarly(): boolean {
    const lands = this.#wish.changes.length > 0 && this.intent.deletedIds?.length === 0;
    if (lands) this.land();
    return lands;
  }

  /** Checks again, and makes the changes. */
  land(): void {
    const { document, consent, path } = this.notebook;
    const resolved = this.#resolve();
    if (this.#landed) return;
    const changes = this.#show(resolved);
    const before = document.notebook;
    for (const change of changes)
      consent.noteAgentCode(change.after, { id: change.cellId, source: change.before }, before.cells);
    document.apply(
      resolved.map(({ operation }) => operation),
      { kind: 'agent', sessionId: this.#session.id },
    );
    this.#landed = changes;
    this.#sources.clear();
    for (const { id, source } of this.targets.flatMap((cellId) => document.find(cellId) ?? []))
      this.#sources.set(id, source);
    for (const earlier of this.#rivals.before(this)) {
      for (const { kind, cellId } of changes) if (kind === 'add') earlier.#overtakers.add(cellId);
    }
    if (changes.length > 0) this.#session.turns.note({ path, before, after: document.notebook, changes });
  }

  apply({ subject }: Proposal, asked: boolean): Run | null {
    const planned = (subject.kind === 'cells' && subject.plan?.cells) || [];
    // No card of this request shows these cells, so their own cards must be answered first.
    if (!asked) for (const { cellId } of planned) this.#checkFree(cellId);
    this.land();
    if (planned.length === 0) return null;
    const run = this.notebook.runner.start(this.intent, {
      sessionId: this.#session.id,
      sources: new Map(planned.map(({ cellId, source }) => [cellId, source])),
      alsoRuns: (cellId) => !asked && this.#session.runsWithoutAsking && !this.#rivals.holderOf(this, cellId),
    });
    return this.#session.own(run);
  }

  #resolve(): Resolved[] {
    const { document } = this.notebook;
    const { notebook } = document;
    checkWritable(this.notebook);
    this.notebook.checkFile?.();
    const toAdd = new Set(this.#wish.changes.flatMap((change) => (change.kind === 'insert' ? [change.cell.id] : [])));
    const existing = this.#landed ? [...this.#sources.keys()] : this.targets.filter((id) => !toAdd.has(id));
    for (const cellId of existing) {
      const cell = writableCell(notebook, cellId);
      this.#checkFree(cellId);
      const known = this.#sources.get(cellId) ?? cell.source;
      if (known !== cell.source) throw staleCell(cell, hashSource(known));
      this.#sources.set(cellId, cell.source);
    }
    return this.#landed ? [] : resolveChanges(notebook, this.#wish.changes, (cellId) => this.#overtakers.has(cellId));
  }

  #checkFree(cellId: string): void {
    const existingProposalId = this.#rivals.holderOf(this, cellId);
    if (existingProposalId === undefined) return;
    const message = 'Another request for this cell is waiting for the person. Try again once it is answered.';
    throw new SaysoError('PROPOSAL_ALREADY_PENDING', message, { cellId, existingProposalId });
  }

  #plan(pending: readonly Operation[]): RunPlan | null {
    if (!this.mayRun) return null;
    const plan = this.notebook.runner.plan(this.intent, pending);
    const cells = plan.cells.filter(({ role, cellId }) => role !== 'after' || !this.#rivals.holderOf(this, cellId));
    return cells.length > 0 ? { ...plan, cells } : null;
  }

  #show(resolved: readonly Resolved[]): ShownChange[] {
    const { runner, document } = this.notebook;
    const pending = resolved.map(({ operation }) => operation);
    const kept = pending.filter(({ kind }) => kind !== 'delete');
    // A cell goes by the name that the person knows it by, unless it has none yet.
    const name = (cellId: string): string =>
      document.find(cellId)?.source.trim() ? runner.name(cellId) : runner.name(cellId, kept);
    const anchors = new Map<string, string | null>();
    return resolved.map(({ operation, shown }) => {
      if (!('after' in operation)) return { ...shown, name: name(shown.cellId) };
      const { after } = operation;
      const anchor = after === null || document.find(after) ? after : (anchors.get(after) ?? null);
      anchors.set(shown.cellId, anchor);
      const text = after === null ? 'at the top' : `below ${name(after)}`;
      return { ...shown, name: name(shown.cellId), place: { after: anchor, text } };
    });
  }
}
