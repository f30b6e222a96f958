import { type ReactNode, useEffect, useState } from 'react';
import type { Result } from '../../protocol/calls.ts';
import { Visible } from '../../ui/code/index.ts';
import { spellInvisible } from '../../ui/code/invisible.ts';
import { Button, Dialog } from '../../ui/controls/index.ts';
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
      {rules?.length ? (
        <ul className="settings-list">
          {rules.map(({ id, text }) => (
            <li key={id}>
              <span>
                <Visible text={text} />
              </span>
              <Button small aria-label={`Remove ${spellInvisible(text)}`} onClick={() => remove(id)}>
                Remove
              </Button>
            </li>
          ))}
        </ul>
      ) : (
        rules && (
          <p className="faint">
            Nothing yet. To add a rule, choose In this folder from the ⌄ on a card for a command, a file or a web page.
          </p>
        )
      )}
    </Dialog>
  );
}
