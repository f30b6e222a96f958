import { describeGrants, type Permissions } from './decide.ts';
import { MODE_TABLE, type NotebookNeed } from './modes.ts';
import { describeRule, type Rule } from './rule.ts';

type SessionPermissions = Omit<Permissions, 'folderRules'>;

/** One thing that a session may do without asking, on top of its mode. */
export interface StandingRule {
  readonly id: string;
  readonly text: string;
  /** False where the mode allows or refuses it anyway. It is kept for a mode that would ask. */
  readonly inForce: boolean;
}

const idOf = (rule: NotebookNeed | Rule): string => JSON.stringify(rule);
const onlyLooks = ({ kind }: Rule): boolean => kind !== 'file' && kind !== 'command-prefix' && kind !== 'command-exact';

export function standingRules({ mode, grants, rules }: SessionPermissions): StandingRule[] {
  const all = [
    ...grants.map((need) => ({
      id: idOf(need),
      text: describeGrants([need]),
      inForce: MODE_TABLE[need][mode] === 'asks',
    })),
    ...rules.map((rule) => ({ id: idOf(rule), text: describeRule(rule), inForce: mode !== 'plan' || onlyLooks(rule) })),
  ];
  // Always on two cards that waited together stores their rule twice.
  return [...new Map(all.map((rule) => [rule.id, rule])).values()];
}

export function withoutRule(
  { grants, rules }: SessionPermissions,
  id: string,
): { grants: NotebookNeed[]; rules: Rule[] } {
  return { grants: grants.filter((need) => idOf(need) !== id), rules: rules.filter((rule) => idOf(rule) !== id) };
}
