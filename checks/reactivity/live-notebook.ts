import type { Kernel } from '../../src/core/kernel.ts';
import { type Cell, newCell } from '../../src/core/notebook/cell.ts';
import { NotebookDocument } from '../../src/core/notebook/document.ts';
import type { Operation } from '../../src/core/notebook/operations.ts';
import { Consent } from '../../src/core/running/consent.ts';
import type { Surroundings } from '../../src/core/running/runner.ts';
import type { Run, RunIntent, Runner } from '../../src/core/running/types.ts';
import { createRunner } from '../../src/server/runner.ts';

/** `cell` is a position. For an insert it is the one that the new cell gets, and so is `to` for a move. */
export type Action =
  | { readonly do: 'edit' | 'insert'; readonly cell: number; readonly source: string }
  | { readonly do: 'run' | 'delete'; readonly cell: number }
  | { readonly do: 'move'; readonly cell: number; readonly to: number };

export function sourcesAfter(sources: readonly string[], action: Action): readonly string[] {
  if (action.do === 'edit') return sources.with(action.cell, action.source);
  if (action.do === 'insert') return sources.toSpliced(action.cell, 0, action.source);
  if (action.do === 'run') return sources;
  const rest = sources.toSpliced(action.cell, 1);
  return action.do === 'move' ? rest.toSpliced(action.to, 0, sources[action.cell] ?? '') : rest;
}

/** What a cell printed and gave as plain text, or `!Name` for an error. */
export function textOf({ outputs }: Pick<Cell, 'outputs'>): string {
  return outputs
    .map((output) => {
      if (output.output_type === 'error') return `!${output.ename}`;
      if (output.output_type === 'stream') return output.name === 'stdout' ? output.text : '';
      return String(output.data['text/plain'] ?? '');
    })
    .join('');
}

/** A notebook on a real kernel, worked on as by an agent whose every card is answered with yes. */
export class LiveNotebook {
  readonly document: NotebookDocument;
  readonly consent: Consent;
  readonly runner: Runner;
  /** As in Auto mode: a cell that the card didn't list may run too. */
  allowsUnforeseen = false;

  private constructor(document: NotebookDocument, consent: Consent, runner: Runner) {
    this.document = document;
    this.consent = consent;
    this.runner = runner;
  }

  /** A text stands for a new cell with that source. */
  static async open(
    kernel: Kernel,
    given: readonly (string | Cell)[],
    surroundings?: Surroundings,
  ): Promise<LiveNotebook> {
    const cells = given.map((cell, index) => (typeof cell === 'string' ? newCell('code', cell, `c${index}`) : cell));
    const document = new NotebookDocument({ cells, metadata: {} });
    const consent = new Consent();
    return new LiveNotebook(document, consent, await createRunner(document, kernel, consent, surroundings));
  }

  get ids(): string[] {
    return this.document.cells.map(({ id }) => id);
  }

  get states(): string[] {
    return this.ids.map((id) => this.runner.status(id).state);
  }

  get texts(): string[] {
    return this.document.cells.map(textOf);
  }

  /** Plans, makes the change, and starts what was planned. */
  start(intent: RunIntent, operations: readonly Operation[] = []): Run {
    const { cells } = this.runner.plan(intent, operations);
    this.document.apply(operations, { kind: 'person' });
    const sources = new Map(cells.map(({ cellId, source }) => [cellId, source]));
    return this.runner.start(intent, { sessionId: null, sources, alsoRuns: () => this.allowsUnforeseen });
  }

  async run(intent: RunIntent, operations?: readonly Operation[]): Promise<Run> {
    const run = this.start(intent, operations);
    await run.done;
    return run;
  }

  runAll(): Promise<Run> {
    return this.run({ cellIds: this.ids, stopOnError: false });
  }

  get staleIntent(): RunIntent {
    const behind = this.ids.filter((id) => ['stale', 'edited', 'blocked'].includes(this.runner.status(id).state));
    return { cellIds: behind, stopOnError: false };
  }

  runStale(): Promise<Run> {
    return this.run(this.staleIntent);
  }

  /** Makes the change and runs nothing. */
  change(action: Action): void {
    this.document.apply(this.#operationsFor(action), { kind: 'person' });
  }

  act(action: Action): Promise<Run> {
    const { intent, pending } = this.cardFor(action);
    return this.run(intent, pending);
  }

  /** A move runs nothing by itself. */
  cardFor(action: Action): { intent: RunIntent; pending: Operation[] } {
    const pending = this.#operationsFor(action);
    const [operation] = pending;
    const cellId = operation?.kind === 'insert' ? operation.cell.id : (this.ids[action.cell] ?? '');
    if (action.do === 'delete') return { intent: { cellIds: [], deletedIds: [cellId] }, pending };
    return { intent: { cellIds: action.do === 'move' ? [] : [cellId] }, pending };
  }

  #operationsFor(action: Action): Operation[] {
    const { ids } = this;
    const cellId = ids[action.cell] ?? '';
    switch (action.do) {
      case 'edit':
        return [{ kind: 'update', cellId, fields: { source: action.source } }];
      case 'insert':
        return [{ kind: 'insert', cell: newCell('code', action.source), after: ids[action.cell - 1] ?? null }];
      case 'delete':
        return [{ kind: 'delete', cellId }];
      case 'move':
        return [{ kind: 'move', cellId, after: ids.toSpliced(action.cell, 1)[action.to - 1] ?? null }];
      case 'run':
        return [];
    }
  }
}
