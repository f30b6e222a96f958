export const MODES = ['manual', 'ask', 'auto', 'plan'] as const;
export type Mode = (typeof MODES)[number];

export const MODE_LABELS: Record<Mode, { readonly name: string; readonly description: string }> = {
  manual: { name: 'Manual', description: 'Asks before each change' },
  ask: { name: 'Ask to run', description: 'Asks before running code' },
  auto: { name: 'Auto', description: 'Runs code without asking' },
  plan: { name: 'Plan', description: 'Reads only, then proposes a plan' },
};

/** The kinds of thing that a request can need leave for. */
export type NotebookNeed = 'add' | 'edit' | 'move' | 'fold' | 'create' | 'delete' | 'run';
type MachineNeed = 'file' | 'command' | 'web' | 'read';
export type Need = NotebookNeed | MachineNeed;

export type Verdict = 'yes' | 'asks' | 'refused';

const CHANGE = { manual: 'asks', ask: 'yes', auto: 'yes', plan: 'refused' } as const;
const CONSEQUENTIAL = { manual: 'asks', ask: 'asks', auto: 'yes', plan: 'refused' } as const;
const ACTS_ON_MACHINE = { manual: 'asks', ask: 'asks', auto: 'asks', plan: 'refused' } as const;
const LOOKS_OUTSIDE = { manual: 'asks', ask: 'asks', auto: 'asks', plan: 'asks' } as const;

export const MODE_TABLE: Record<Need, Record<Mode, Verdict>> = {
  add: CHANGE,
  edit: CHANGE,
  move: CHANGE,
  fold: CHANGE,
  create: CHANGE,
  delete: CONSEQUENTIAL,
  run: CONSEQUENTIAL,
  file: ACTS_ON_MACHINE,
  command: ACTS_ON_MACHINE,
  web: LOOKS_OUTSIDE,
  read: LOOKS_OUTSIDE,
};
