import type { Warning } from '../../src/core/report/report.ts';

/** A warning or `changed`, with the name that it is about. Or `output`, for an output that differs. */
export type Finding = `${Warning['kind'] | 'changed'} ${string}` | 'output';

/** One cell's part in a case. `where` is text that just one cell has. */
export type Step = { readonly where: string; readonly findings: readonly Finding[] } & (
  | { readonly do: 'edit' | 'add'; readonly source: string }
  | { readonly do: 'delete' | 'keep' }
);

/** With no findings it is a harmless rewrite. A cell may have warnings only if a warning is among its findings. */
export interface Case {
  readonly title: string;
  readonly steps: readonly Step[];
  readonly restartsFirst?: boolean;
}

export interface Analysis {
  /** With no `sources`, that of a file in the folder of public notebooks. */
  readonly name: string;
  readonly sources?: readonly string[];
  readonly cases: readonly Case[];
}

export function edit(where: string, source: string, ...findings: Finding[]): Step {
  return { do: 'edit', where, source, findings };
}

export function addBelow(where: string, source: string, ...findings: Finding[]): Step {
  return { do: 'add', where, source, findings };
}

export function remove(where: string): Step {
  return { do: 'delete', where, findings: [] };
}

/** For what begins at a cell that isn't changed. */
export function showsAt(where: string, ...findings: Finding[]): Step {
  return { do: 'keep', where, findings };
}

export function change(title: string, ...steps: Step[]): Case {
  return { title, steps };
}

export function afterRestart(title: string, ...steps: Step[]): Case {
  return { title: `${title}, after a restart`, steps, restartsFirst: true };
}

export function isSlip({ steps }: Case): boolean {
  return steps.some(({ findings }) => findings.length > 0);
}

export interface Draft {
  readonly id: string;
  readonly source: string;
  readonly findings: readonly Finding[];
}

export function draftsOf(sources: readonly string[]): Draft[] {
  return sources.map((source, index) => ({ id: `c${index}`, source, findings: [] }));
}

/** The notebook as a case leaves it. */
export function draftsAfter(sources: readonly string[], { title, steps }: Case): Draft[] {
  const cells = draftsOf(sources).map((draft) => [draft]);
  for (const step of steps) {
    const { where, findings } = step;
    const [index, ...others] = sources.flatMap((source, at) => (source.includes(where) ? at : []));
    const [draft, ...added] = cells[index ?? -1] ?? [];
    if (index === undefined || !draft || others.length > 0) throw new Error(`${title}: not just one cell has ${where}`);
    if (step.do === 'add') {
      cells[index] = [draft, ...added, { id: crypto.randomUUID(), source: step.source, findings }];
    } else {
      const source = step.do === 'edit' ? draft.source.replace(where, () => step.source) : draft.source;
      cells[index] = step.do === 'delete' ? added : [{ ...draft, source, findings }, ...added];
    }
  }
  return cells.flat();
}
