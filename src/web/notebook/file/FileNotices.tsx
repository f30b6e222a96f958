import { FileClock, FileX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, Tooltip } from '../../../ui/controls/index.ts';
import { attempt } from '../../attempt.ts';
import { useNotebook, useNotebookState } from '../state/notebook.ts';
import './file.css';

/** Says what keeps the notebook from its file, for as long as that lasts. */
export function FileNotices(): ReactNode {
  const problem = useNotebookState(({ info, failure }) => failure ?? info?.problem);
  const oldFormat = useNotebookState(({ info }) => info?.oldFormat);
  const missing = useNotebookState(({ info }) => info?.missing);
  const canCopy = useNotebookState(({ failure }) => failure === null);
  return (
    <>
      {problem && (
        <div className="nb-notice nb-file-notice" data-tone="error" role="alert">
          <TriangleAlert />
          <p>{problem}</p>
          {canCopy && <CopyButton />}
        </div>
      )}
      {missing && <MissingFile />}
      {oldFormat && !missing && <UpgradeQuestion version={oldFormat} />}
    </>
  );
}

function MissingFile(): ReactNode {
  const notebook = useNotebook();
  const dirty = useNotebookState(({ info }) => info?.dirty);
  return (
    <section className="nb-notice nb-file-notice" data-pressing={dirty} aria-label="Missing file">
      <FileX />
      <p>
        <strong>This notebook is no longer on disk.</strong> You can go on, and your changes are saved if it comes back.
        Until then agents can’t use it.
      </p>
      <Button small onClick={() => attempt('notebook.save', { path: notebook.path })}>
        Save it again
      </Button>
      <CopyButton />
    </section>
  );
}

/** A bar and not a dialog, so that no key meant for a cell can answer it. */
function UpgradeQuestion({ version }: { version: number }): ReactNode {
  const notebook = useNotebook();
  const dirty = useNotebookState(({ info }) => info?.dirty);
  return (
    <section className="nb-notice nb-file-notice" data-pressing={dirty} aria-label="Old file format">
      <FileClock />
      <p>
        <strong>Upgrade this file from nbformat {version} to 4?</strong>{' '}
        {dirty
          ? 'Your changes can’t be saved in it until then.'
          : 'Until then nothing is saved in it, and agents can only read it.'}
      </p>
      <Tooltip text="The original goes to Sayso’s trash">
        <Button small onClick={() => attempt('notebook.upgrade', { path: notebook.path })}>
          Upgrade
        </Button>
      </Tooltip>
      <CopyButton />
    </section>
  );
}

function CopyButton(): ReactNode {
  const notebook = useNotebook();
  return (
    <Tooltip text="Go on in a new file, and leave this one as it is on disk">
      <Button small onClick={() => attempt('notebook.continueInCopy', { path: notebook.path })}>
        Save a copy
      </Button>
    </Tooltip>
  );
}
