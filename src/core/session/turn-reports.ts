import { groupBy } from '../lists.ts';
import { type ReportSummary, summarise } from '../report/summary.ts';
import type { RanCell } from '../running/types.ts';
import type { OpenNotebook } from '../workspace.ts';
import { countOutdated } from './outdated.ts';
import type { OutputShelf } from './shelf.ts';
import { changeIn, type Turn } from './turn.ts';

/** Of older turns, only the report as it last stood is kept, on the card. */
const REMEMBERED_TURNS = 5;

interface StepRun {
  readonly stepId: string;
  readonly notebook: OpenNotebook;
  readonly ran: readonly RanCell[];
}

interface TurnRuns {
  readonly runs: readonly StepRun[];
  /** Absent where there has been a run or an Undo since. */
  made?: { readonly summary: ReportSummary | undefined };
  /** As they were when the turn ended, since what the person does later is no part of it. */
  outdated?: number;
}

/** What all the runs of a turn did, net, less those of steps that are undone. */
export class TurnReports {
  readonly #turns = new Map<string, TurnRuns>();
  readonly #shelf: OutputShelf;

  constructor(shelf: OutputShelf) {
    this.#shelf = shelf;
  }

  note(turnId: string, run: StepRun): void {
    this.#turns.set(turnId, { runs: [...(this.#turns.get(turnId)?.runs ?? []), run] });
    for (const id of [...this.#turns.keys()].slice(0, -REMEMBERED_TURNS)) if (id !== turnId) this.#turns.delete(id);
  }

  /** A step was undone or redone. Where the turn's runs aren't known, it has no report from now on. */
  noteUndo(turnId: string): void {
    this.#turns.set(turnId, { runs: this.#turns.get(turnId)?.runs ?? [] });
  }

  /** The field of the turn's card. It is left out where the turn's runs aren't known. */
  fieldOf(turn: Turn): { readonly report?: ReportSummary } {
    const known = this.#turns.get(turn.id);
    if (!known) return {};
    const notebooks = groupBy(standingRuns(known.runs, turn), ({ notebook }) => notebook);
    known.made ??= {
      summary: summarise(
        [...notebooks].map(([{ path, runner }, runs]) => {
          const ran = runs.flatMap((run) => run.ran);
          return { notebookPath: path, ran, report: runner.reportOn(ran) };
        }),
        this.#shelf,
      ),
    };
    const { summary } = known.made;
    const outdated = known.outdated ?? [...notebooks.keys()].reduce((sum, each) => sum + outdatedIn(each, turn), 0);
    if (!turn.isOpen) known.outdated = outdated;
    return { report: summary && { ...summary, outdated } };
  }
}

function outdatedIn(notebook: OpenNotebook, turn: Turn): number {
  return countOutdated(notebook, changeIn(turn.notebooks, notebook.path)?.cells.map(({ cellId }) => cellId) ?? []);
}

/** Without those of an undone step, or of the code that went with it. */
function standingRuns(runs: readonly StepRun[], turn: Turn): StepRun[] {
  const undone = turn.steps.filter((step) => step.undone);
  const takenBack = new Set(undone.flatMap(({ change }) => change.cells.map(({ cellId }) => cellId)));
  return runs
    .filter(({ stepId }) => !undone.some(({ id }) => id === stepId))
    .map((run) => {
      const stands = ({ before: { id, source } }: RanCell) =>
        !takenBack.has(id) || run.notebook.document.find(id)?.source === source;
      return { ...run, ran: run.ran.filter(stands) };
    });
}
