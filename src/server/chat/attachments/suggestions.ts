import { mayHoldNotebook } from '../../../agents/machine/paths.ts';
import { usuallyHoldsSecrets } from '../../../core/rules/secret-files.ts';
import { inDigits } from '../../../core/text.ts';
import { NotebookReader } from '../../../core/tools/notebook-reader.ts';
import type { OpenNotebook } from '../../../core/workspace.ts';
import type { Suggestion } from '../../../protocol/chat.ts';
import { readinessOf } from '../../variables/readiness.ts';
import { visibleNotebook } from '../briefing.ts';
import type { Surroundings } from '../surroundings.ts';

const MOST_OF_A_KIND = 6;
const FILES_SEARCHED = 5000;
const DETAIL_LENGTH = 80;
/** A word's letters come faster than a large folder is listed. */
const LISTING_MS = 3000;

/** What "@" can stand for: the cells, variables and files that agents may see. */
export class Suggestions {
  readonly #around: Surroundings;
  #files: Promise<Suggestion[]> | undefined;

  constructor(around: Surroundings) {
    this.#around = around;
  }

  async find(notebookPath: string | null, query: string): Promise<Suggestion[]> {
    const notebook = await visibleNotebook(notebookPath, this.#around);
    const kinds = await Promise.all([notebook && variablesOf(notebook), notebook && cellsOf(notebook), this.#list()]);
    const wanted = query.toLowerCase();
    const best = (all: readonly Suggestion[]): Suggestion[] =>
      all.filter((each) => rank(each, wanted) >= 0).sort((a, b) => rank(a, wanted) - rank(b, wanted));
    return best(kinds.flatMap((all = []) => best(all).slice(0, MOST_OF_A_KIND)));
  }

  #list(): Promise<Suggestion[]> {
    this.#files ??= filesIn(this.#around).finally(() => {
      setTimeout(() => {
        this.#files = undefined;
      }, LISTING_MS).unref();
    });
    return this.#files;
  }
}

/** The lower the better, and -1 for no match. */
function rank({ name }: Suggestion, wanted: string): number {
  const whole = name.toLowerCase();
  const last = whole.slice(whole.lastIndexOf('/') + 1);
  return [last === wanted, last.startsWith(wanted), whole.includes(wanted)].indexOf(true);
}

function cellsOf(notebook: OpenNotebook): Suggestion[] {
  const reader = new NotebookReader(notebook, () => null);
  return reader.cells.map(({ id: cellId, source }) => {
    const name = reader.name(cellId);
    const firstLine = source.trimStart().slice(0, DETAIL_LENGTH).replace(/\n.*/s, '');
    const detail = firstLine.replace(/^#+ |;$/g, '') === name ? '' : firstLine;
    return { target: { kind: 'cell', name, notebookPath: notebook.path, cellId }, name, detail };
  });
}

async function variablesOf(notebook: OpenNotebook): Promise<Suggestion[]> {
  if (readinessOf(notebook) !== 'ready') return [];
  // A kernel that can't list them is no reason to offer no cells or files.
  const variables = await new NotebookReader(notebook, () => null).variables().catch(() => []);
  return variables.map(({ name, type, shape }) => ({
    target: { kind: 'variable', name, notebookPath: notebook.path },
    name,
    detail: [type, shape?.map(inDigits).join(' × ')].filter(Boolean).join(' '),
  }));
}

async function filesIn({ workspace }: Surroundings): Promise<Suggestion[]> {
  const { entries } = await workspace.list('', { recursive: true, limit: FILES_SEARCHED });
  return entries.flatMap(({ type, path }): Suggestion[] => {
    if (type === 'notebook')
      return [{ target: { kind: type, name: path, notebookPath: path }, name: path, detail: '' }];
    const isOffered = type === 'file' && !mayHoldNotebook(path) && !usuallyHoldsSecrets(path);
    return isOffered ? [{ target: { kind: type, path }, name: path, detail: '' }] : [];
  });
}
