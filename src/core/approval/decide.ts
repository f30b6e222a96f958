import { listOf } from '../text.ts';
import type { Subject } from './card.ts';
import { MODE_TABLE, type Mode, type Need, type NotebookNeed } from './modes.ts';
import { describeRule, type MachineRequest, type Rule } from './rule.ts';

/** A request that has passed its checks, as things stand now. */
export interface Proposal {
  readonly subject: Subject;
  readonly needs: readonly Need[];
  /** Plan refuses it even where it needs nothing, as with an edit to the text that a cell already has. */
  readonly isWrite?: boolean;
  /** It takes a card, whatever the mode and the rules allow. */
  readonly alwaysAsks?: boolean;
  readonly machine?: MachineRequest;
}

export interface Permissions {
  readonly mode: Mode;
  readonly grants: readonly NotebookNeed[];
  readonly rules: readonly Rule[];
  readonly folderRules: readonly Rule[];
}

/** A yes names the standing rule behind it, where the mode alone would have asked. */
export type Decision = { readonly verdict: 'yes'; readonly rule?: string } | { readonly verdict: 'asks' | 'refused' };

const GRANT_NAMES: Record<NotebookNeed, string> = {
  add: 'adding cells',
  edit: 'editing cells',
  move: 'moving cells',
  fold: 'folding cells',
  delete: 'deleting cells',
  create: 'creating notebooks',
  run: 'running code',
};

export function isNotebookNeed(need: Need): need is NotebookNeed {
  return need in GRANT_NAMES;
}

export function describeGrants(needs: readonly NotebookNeed[]): string {
  return listOf(needs.map((need) => GRANT_NAMES[need]));
}

export function decide({ needs, isWrite, alwaysAsks, machine }: Proposal, permissions: Permissions): Decision {
  const { mode, grants, rules, folderRules } = permissions;
  if ((isWrite && mode === 'plan') || needs.some((need) => MODE_TABLE[need][mode] === 'refused'))
    return { verdict: 'refused' };
  if (alwaysAsks) return { verdict: 'asks' };

  const asking = needs.filter((need) => MODE_TABLE[need][mode] === 'asks');
  if (asking.length === 0) return { verdict: 'yes' };

  if (machine) {
    const rule = machine.coveredBy([...rules, ...folderRules]);
    if (!rule) return { verdict: 'asks' };
    return { verdict: 'yes', rule: `${describeRule(rule)}, in this ${rules.includes(rule) ? 'session' : 'folder'}` };
  }
  const granted = grants.filter((grant) => asking.includes(grant));
  if (granted.length < asking.length) return { verdict: 'asks' };
  return { verdict: 'yes', rule: `${describeGrants(granted)}, in this session` };
}
