import { FileClock, FileX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, Tooltip } from '../../../ui/controls/index.ts';
import { attempt } from '../../attempt.ts';
import { useNotebook, useNotebookState } from '../state/notebook.ts';

/** Says what keeps the notebook from its file, for as long as that lasts. */
export function FileNotices(): ReactNode {
  const { path } = useNotebook();
  const failure = useNotebookState((state) => state.failure);
  const { problem: fileProblem, oldFormat, missing, dirty } = useNotebookState(({ info }) => info) ?? {};
  const problem = failure ?? fileProblem;
  const copyButton = (
    <Tooltip text="Go on in a new file, and leave this one as it is on disk">
      <Button small onClick={() => attempt('notebook.continueInCopy', { path })}>
        Save a copy
      </Button>
    </Tooltip>
  );
  return (
    <>
      {problem && (
        <div className="nb-notice nb-file-notice" data-tone="error" role="alert">
          <TriangleAlert />
          <p>{problem}</p>
          {failure === null && copyButton}
        </div>
      )}
      {missing && (
        <section className="nb-notice nb-file-notice" data-pressing={dirty} aria-label="Missing file">
          <FileX />
          <p>
            <strong>This notebook is no longer on disk.</strong> You can go on, and your changes are saved if it comes
            back. Until then agents can’t use it.
          </p>
          <Button small onClick={() => attempt('notebook.save', { path })}>
            Save it again
          </Button>
          {copyButton}
        </section>
      )}
      {/* A bar and not a dialog, so that no key meant for a cell can answer it. */}
      {oldFormat && !missing && (
        <section className="nb-notice nb-file-notice" data-pressing={dirty} aria-label="Old file format">
          <FileClock />
          <p>
            <strong>Upgrade this file from nbformat {oldFormat} to 4?</strong>{' '}
            {dirty
              ? 'Your changes can’t be saved in it until then.'
              : 'Until then nothing is saved in it, and agents can only read it.'}
          </p>
          <Tooltip text="The original goes to Sayso’s trash">
            <Button small onClick={() => attempt('notebook.upgrade', { path })}>
              Upgrade
            </Button>
          </Tooltip>
          {copyButton}
        </section>
      )}
    </>
  );
}
