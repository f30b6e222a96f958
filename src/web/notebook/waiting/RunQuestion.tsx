import type { ReactNode } from 'react';
import type { RunPrompt } from '../../../protocol/notebook.ts';
import { RunPromptDialog } from '../../../ui/card/index.ts';
import { run } from '../actions/running.ts';
import { closeDialog, type RunRequest } from '../state/dialogs.ts';
import type { Notebook } from '../state/notebook.ts';
import { selectCell } from '../state/selection.ts';

interface RunQuestionProps {
  readonly notebook: Notebook;
  readonly request: RunRequest;
  readonly prompt: RunPrompt;
}

export function RunQuestion({ notebook, request, prompt }: RunQuestionProps): ReactNode {
  return (
    <RunPromptDialog
      prompt={prompt}
      onCancel={closeDialog}
      onShowCell={(cellId) => {
        closeDialog();
        selectCell(notebook, cellId);
      }}
      onRun={(answer) => {
        closeDialog();
        run(notebook, { ...request, ...answer });
      }}
    />
  );
}
