import type { ReactNode } from 'react';
import { MODE_LABELS } from '../../core/approval/modes.ts';
import { standingRules } from '../../core/approval/standing.ts';
import type { SessionSummary } from '../../core/session/summary.ts';
import { Visible } from '../code/index.ts';
import { spellInvisible } from '../code/invisible.ts';
import { Button, Dialog } from '../controls/index.ts';

interface RuleListProps {
  readonly rules: readonly { readonly id: string; readonly text: string; readonly remark?: string }[];
  /** How to add one, for an empty list. */
  readonly hint: string;
  onRemove(ruleId: string): void;
}

export function RuleList({ rules, hint, onRemove }: RuleListProps): ReactNode {
  if (rules.length === 0) return <p className="faint">Nothing yet. {hint}</p>;
  return (
    <ul className="dialog-list">
      {rules.map(({ id, text, remark }) => (
        <li key={id}>
          <span>
            <Visible text={text} /> {remark && <span className="faint">({remark})</span>}
          </span>
          <Button small aria-label={`Remove ${spellInvisible(text)}`} onClick={() => onRemove(id)}>
            Remove
          </Button>
        </li>
      ))}
    </ul>
  );
}

interface SessionRulesProps extends Pick<RuleListProps, 'onRemove'> {
  readonly session: SessionSummary;
  onClose(): void;
}

export function SessionRulesDialog({ session, onRemove, onClose }: SessionRulesProps): ReactNode {
  const idle = `no effect in ${MODE_LABELS[session.mode].name}`;
  const rules = standingRules(session).map((rule) => ({ ...rule, remark: rule.inForce ? undefined : idle }));
  return (
    <Dialog title="Allowed in this session" description="Requests like these don’t ask." onClose={onClose}>
      <RuleList rules={rules} hint="Always this session, on a card, adds a rule." onRemove={onRemove} />
    </Dialog>
  );
}
