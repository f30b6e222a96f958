import type { ReactNode } from 'react';
import { Dialog } from '../../ui/controls/index.ts';
import { RuleList } from '../../ui/modes/rule-lists.tsx';
import { attempt } from '../attempt.ts';
import { closeDialog } from '../dialog.ts';
import { useAnswer } from '../panels/use-answer.ts';

export function RulesDialog(): ReactNode {
  const { value: rules, failure, askAgain } = useAnswer('rules.list', {});
  return (
    <Dialog
      title="Allowed in this folder"
      description={failure ?? 'Requests like these don’t ask, in any session here.'}
      onClose={closeDialog}
    >
      {rules && (
        <RuleList
          rules={rules}
          hint="To add a rule, choose In this folder from the ⌄ on a card for a command, a file or a web page."
          onRemove={(ruleId) => attempt('rules.remove', { ruleId }).then(askAgain)}
        />
      )}
    </Dialog>
  );
}
