import { Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import type { OutputView } from '../../../protocol/notebook.ts';
import { Button } from '../../../ui/controls/index.ts';
import { useAgentName } from '../../approvals/index.ts';
import { askAbout } from '../actions/asking.ts';
import { useNotebook, useNotebookState } from '../state/notebook.ts';
import { TextOutput } from './TextOutput.tsx';

interface ErrorOutputProps {
  readonly cellId: string;
  readonly error: Extract<OutputView, { output_type: 'error' }>;
}

export function ErrorOutput({ cellId, error: { ename, evalue, traceback } }: ErrorOutputProps): ReactNode {
  const notebook = useNotebook();
  const agent = useAgentName();
  const hidden = useNotebookState(({ cells }) => cells.get(cellId)?.access === 'none');
  // The message is sent as the person's own, so it quotes nothing that an output could have put there.
  const fix = () => askAbout(notebook, cellId, 'Fix the error in this cell.');
  return (
    <div className="nb-error">
      <div className="nb-error-head">
        <p>
          <strong>{ename}</strong> {evalue.slice(0, 400).split('\n', 1)[0]}
        </p>
        {!hidden && ename !== 'KeyboardInterrupt' && (
          <Button small icon={Wrench} onClick={fix}>
            Fix with {agent}
          </Button>
        )}
      </div>
      {traceback.length > 0 && <TextOutput text={withoutRule(traceback).join('\n')} />}
    </div>
  );
}

/** IPython opens with a row of dashes and a padded title, which the heading here replaces. */
function withoutRule(traceback: readonly string[]): readonly string[] {
  const [rule = '', title = ''] = traceback;
  return rule.includes('-'.repeat(40)) && title.includes('Traceback (most') ? traceback.slice(2) : traceback;
}
