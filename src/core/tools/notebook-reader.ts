import stripAnsi from 'strip-ansi';
import { cellNotFound, SaysoError } from '../errors.ts';
import type { JsonObject } from '../json.ts';
import { type Access, cellAccess, notebookAccess } from '../notebook/access.ts';
import type { Cell } from '../notebook/cell.ts';
import type { Variable } from '../running/types.ts';
import type { Focus } from '../session/presence.ts';
import type { OpenNotebook } from '../workspace.ts';

/** A kernel answers only between cells, and a cell can take hours. */
const BUSY_MS = 15_000;

/** A notebook as an agent may see it: nothing here writes, and hidden cells don't exist. */
export class NotebookReader {
  readonly #notebook: OpenNotebook;
  readonly #focus: () => Focus | null;

  constructor(notebook: OpenNotebook, focus: () => Focus | null) {
    this.#notebook = notebook;
    this.#focus = focus;
  }

  get path(): string {
    return this.#notebook.path;
  }

  get cells(): readonly Cell[] {
    return this.#notebook.document.cells.filter((cell) => cellAccess(cell) !== 'none');
  }

  get summary(): JsonObject {
    const { path, dirty, document } = this.#notebook;
    return { path, name: path.split('/').at(-1), dirty, revision: document.revision, cellCount: this.cells.length };
  }

  get kernel(): JsonObject {
    const { label, language, status, note } = this.#notebook.kernel.info;
    return { name: label, language, status, note };
  }

  get focus(): Focus | null {
    const focus = this.#focus();
    return focus && this.find(focus.cellId) ? focus : null;
  }

  find(cellId: string): Cell | undefined {
    const cell = this.#notebook.document.find(cellId);
    return cell && cellAccess(cell) !== 'none' ? cell : undefined;
  }

  get(cellId: string): Cell {
    const cell = this.find(cellId);
    if (!cell) throw cellNotFound(cellId);
    return cell;
  }

  name(cellId: string): string {
    return this.#notebook.runner.name(cellId);
  }

  access(cell: Cell): Access {
    return notebookAccess(this.#notebook.document.metadata) === 'read' ? 'read' : cellAccess(cell);
  }

  /** The cell's state, with the cell that caused it and what holds it back. */
  state(cellId: string): JsonObject & { readonly state: string; readonly waitsForInput?: true } {
    const { state, cause, hold, needsRestart, input } = this.#notebook.runner.status(cellId);
    return {
      state,
      causedBy: cause?.cellId && this.find(cause.cellId)?.id,
      hold,
      needsRestart,
      waitsForInput: input && true,
    };
  }

  /** A traceback quotes the code that it passed through, which may be a hidden cell's. */
  traceback(lines: readonly string[]): string {
    const hidden = this.#notebook.document.cells.filter((cell) => cellAccess(cell) === 'none');
    const secrets = hidden.flatMap(({ source }) => source.split('\n').map((line) => line.trim())).filter(Boolean);
    const shown = stripAnsi(lines.join('\n')).split('\n');
    return shown.filter((line) => !secrets.some((secret) => line.includes(secret))).join('\n');
  }

  async variables(names?: readonly string[]): Promise<readonly Variable[]> {
    const { runner, document } = this.#notebook;
    const isHidden = (cellId: string): boolean => document.find(cellId) !== undefined && !this.find(cellId);
    const variables = await new Promise<readonly Variable[]>((resolve, reject) => {
      const message = 'The kernel is busy with a cell. Ask again once that has run.';
      const timer = setTimeout(() => reject(new SaysoError('KERNEL_UNAVAILABLE', message)), BUSY_MS);
      runner
        .variables(names)
        .then(resolve, reject)
        .finally(() => clearTimeout(timer));
    });
    return variables.filter(({ cellIds }) => !cellIds.some(isHidden));
  }
}
