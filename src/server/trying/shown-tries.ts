import { SaysoError } from '../../core/errors.ts';
import { type ReportSummary, summarise } from '../../core/report/summary.ts';
import { OutputShelf } from '../../core/session/shelf.ts';
import { Signal, type Unsubscribe } from '../../core/signal.ts';
import { newId } from '../../core/text.ts';
import type { Try } from '../../core/trying/try.ts';
import type { TryRequest } from '../../core/trying/types.ts';
import type { TryView } from '../../protocol/tries.ts';
import type { FolderNotebook } from '../workspace/folder-notebook.ts';

type Place = Pick<TryView, 'cardId' | 'cellId'>;

/** A try, for as long as the person can look at it. All of it is in memory alone. */
export interface ShownTry {
  readonly id: string;
  readonly notebook: FolderNotebook;
  readonly place: Place;
  readonly attempt: Try;
  readonly shelf: OutputShelf;
  /** They end with it. */
  readonly subscriptions: Unsubscribe[];
  /** Whether the code in its place is no longer what it ran. */
  isEdited(): boolean;
  report?: ReportSummary;
}

/** The latest try of each card and cell. Every page sees the same ones. */
export class ShownTries {
  readonly changed = new Signal();
  readonly #shown = new Map<string, ShownTry>();

  get views(): TryView[] {
    return [...this.#shown.values()].map(viewOf);
  }

  find(tryId: string): ShownTry | undefined {
    return this.#shown.get(tryId);
  }

  at({ cardId, cellId }: Place, notebook?: FolderNotebook): ShownTry | undefined {
    return [...this.#shown.values()].find(({ place, notebook: own }) =>
      cardId ? place.cardId === cardId : place.cellId === cellId && own === notebook,
    );
  }

  /** It takes the place of an earlier one, unless that is still at work on the same code. Then it gives nothing. */
  start(notebook: FolderNotebook, place: Place, request: TryRequest, isEdited: () => boolean): ShownTry | undefined {
    const { kernel, tries } = notebook;
    if (kernel.whyNoTry) throw new SaysoError('KERNEL_UNAVAILABLE', kernel.whyNoTry);
    const earlier = this.at(place, notebook);
    if (earlier && !earlier.attempt.isOver && !earlier.isEdited()) return undefined;
    if (earlier) this.drop(earlier.id);

    const [id, attempt, shelf] = [newId(), tries.start(request), new OutputShelf()];
    const update = (): void => {
      const { isOver, ran, report } = attempt;
      if (isOver) shown.report ??= summarise([{ notebookPath: notebook.path, ran, report }], shelf);
      this.changed.emit();
    };
    const subscriptions = [
      attempt.changed.on(update),
      tries.kernelChanged.on(() => attempt.loseKernel()),
      tries.closed.on(() => this.drop(id)),
    ];
    const shown: ShownTry = { id, notebook, place, attempt, shelf, subscriptions, isEdited };
    this.#shown.set(id, shown);
    update();
    return shown;
  }

  /** Cancels it, if it is still going. */
  drop(tryId: string): void {
    const shown = this.#shown.get(tryId);
    if (!shown) return;
    this.#shown.delete(tryId);
    for (const unsubscribe of shown.subscriptions) unsubscribe();
    shown.attempt.cancel();
    this.changed.emit();
  }

  /** For when the code in its place may have changed. No one waits for the result of code that has gone. */
  noteEdit({ id, attempt, isEdited }: ShownTry): void {
    if (isEdited() && !attempt.isOver) this.drop(id);
    else this.changed.emit();
  }
}

function viewOf({ id, notebook, place, attempt, report, isEdited }: ShownTry): TryView {
  const { state, leftOut, request, ran, isOvertaken } = attempt;
  const failed = ran.find(({ status }) => status === 'error');
  return {
    id,
    notebookPath: notebook.path,
    ...place,
    state,
    overtakenBy: isEdited() ? 'edit' : isOvertaken ? 'notebook' : undefined,
    report,
    failedIn: attempt.report.find(({ cellId }) => cellId === failed?.cellId)?.name,
    leftOut,
    added: request.added ?? [],
  };
}
