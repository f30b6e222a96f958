import { TriangleAlert, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { KernelInfo } from '../../../core/kernel.ts';
import { Button, IconButton, Tooltip } from '../../../ui/controls/index.ts';
import { showDialog } from '../../dialog.ts';
import { restartKernel } from '../actions/running.ts';
import { useNotebook, useNotebookState } from '../state/notebook.ts';
import './kernel.css';

const STATUS: Record<KernelInfo['status'], string> = {
  off: 'Not started',
  starting: 'Starting',
  idle: 'Idle',
  busy: 'Busy',
  reconnecting: 'Reconnecting',
  dead: 'Dead',
};

export function KernelButton(): ReactNode {
  const notebook = useNotebook();
  const kernel = useNotebookState(({ info }) => info?.kernel);
  if (!kernel) return null;
  const status = STATUS[kernel.status];
  return (
    <Tooltip text={`${status}. ${kernel.detail}`}>
      <Button
        small
        variant="quiet"
        className="nb-kernel"
        aria-label={`Kernel: ${kernel.label}, ${status}`}
        onClick={() => showDialog('KernelPicker', { notebook })}
      >
        <span className="dot" data-status={kernel.status} />
        <span className="truncate">{kernel.label}</span>
      </Button>
    </Tooltip>
  );
}

/** Why the kernel died, is out of reach or is not the expected one, and what the person can do about it. */
export function KernelNotice(): ReactNode {
  const notebook = useNotebook();
  const kernel = useNotebookState(({ info }) => info?.kernel);
  const [dismissed, setDismissed] = useState<string>();
  if (!kernel?.note || kernel.note === dismissed) return null;
  const { note, offer, status } = kernel;
  const [summary, ...lastWords] = note.split('\n');
  const isTrouble = status === 'dead' || status === 'reconnecting';
  const link = (text: string, act: () => void): ReactNode => (
    <button type="button" className="link" onClick={act}>
      {text}
    </button>
  );
  return (
    <div className="nb-notice nb-kernel-notice" data-tone={isTrouble ? 'error' : undefined} role="status">
      <TriangleAlert />
      <div>
        {summary?.replace(/ Its last output:$/, '')}
        {status === 'dead' && link('Start it again', () => restartKernel(notebook, false))}
        {offer && link('Install ipykernel…', () => showDialog('InstallDialog', { path: notebook.path, choice: offer }))}
        {link('Change kernel', () => showDialog('KernelPicker', { notebook }))}
        {lastWords.length > 0 && <pre>{lastWords.join('\n')}</pre>}
      </div>
      {!isTrouble && <IconButton small icon={X} label="Dismiss" onClick={() => setDismissed(note)} />}
    </div>
  );
}
