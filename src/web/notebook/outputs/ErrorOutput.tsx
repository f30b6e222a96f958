import { Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { OutputView } from '../../../protocol/notebook.ts';
import { Button } from '../../../ui/controls/index.ts';
import { useAgentName } from '../../approvals/index.ts';
import { askAbout } from '../actions/asking.ts';
import { useNotebook, useNotebookState } from '../state/notebook.ts';
import { TextOutput } from './TextOutput.tsx';
import { arrangeTraceback } from './traceback.ts';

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
  const message = evalue.slice(0, 400).split('\n', 1)[0];
  const { whole, short } = arrangeTraceback(traceback, `${ename}: ${message}`);
  const [opened, setOpened] = useState(false);
  return (
    <div className="nb-error">
      <div className="nb-error-head">
        <p>
          <strong>{ename}</strong>
          {message && `: ${message}`}
        </p>
        {!hidden && ename !== 'KeyboardInterrupt' && (
          <Button small icon={Wrench} onClick={fix}>
            Fix with {agent}
          </Button>
        )}
      </div>
      {whole && <TextOutput text={(opened ? whole : (short ?? whole)).trimEnd()} />}
      {short && (
        <button type="button" className="link nb-aside" onClick={() => setOpened(!opened)}>
          {opened ? 'Show only the cells’ lines' : 'Show the whole traceback'}
        </button>
      )}
    </div>
  );
}
