import { type ReactNode, useEffect, useState } from 'react';
import type { Result } from '../../protocol/calls.ts';
import { Dialog } from '../../ui/controls/index.ts';
import { RuleList } from '../../ui/modes/rule-lists.tsx';
import { attempt, report } from '../attempt.ts';
import { call } from '../connection.ts';
import { closeOverlay } from '../shell/overlay.ts';

export function RulesDialog(): ReactNode {
  const [rules, setRules] = useState<Result<'rules.list'>>();
  useEffect(() => void call('rules.list', {}).then(setRules, report), []);
  const remove = async (ruleId: string): Promise<void> => {
    if (await attempt('rules.remove', { ruleId })) setRules((all) => all?.filter(({ id }) => id !== ruleId));
  };
  return (
    <Dialog
      title="Allowed in this folder"
      description="Requests like these don’t ask, in any session here."
      onClose={closeOverlay}
    >
      {rules && (
        <RuleList
          rules={rules}
          hint="To add a rule, choose In this folder from the ⌄ on a card for a command, a file or a web page."
          onRemove={remove}
        />
      )}
    </Dialog>
  );
}
