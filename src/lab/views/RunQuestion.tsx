import { type ReactNode, useLayoutEffect } from 'react';
import { RunPromptDialog } from '../../ui/card/index.ts';
import type { Host } from '../host.ts';
import { useSignals } from './root.tsx';

/** What the person is asked before a run of their own. */
export function RunQuestion({ host: { jupyter, personRuns, pages } }: { readonly host: Host }): ReactNode {
  useSignals(personRuns.asked);
  const { question } = personRuns;
  // After a run command the notebook takes the keyboard back to its cell, and would take it from the dialog.
  useLayoutEffect(() => {
    jupyter.app.shell.node.inert = question !== undefined;
  }, [jupyter, question]);
  if (!question) return null;
  const { path, prompt, answer } = question;
  return (
    <RunPromptDialog
      key={prompt.token}
      prompt={prompt}
      onClose={() => answer(null)}
      onRun={answer}
      onShowCell={(cellId) => pages.show(path, { activate: true, focus: { cellId } })}
    />
  );
}
