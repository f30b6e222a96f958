import { Clock, GripVertical, LoaderCircle, Play, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CellState } from '../../../core/running/types.ts';
import { actOnKernel, runCells } from '../actions/running.ts';
import { useNotebook, useNotebookState } from '../state/notebook.ts';
import { dragHandlers } from './drag.tsx';
import { SectionToggle } from './SectionFold.tsx';
import './gutter.css';

interface GutterProps {
  readonly cellId: string;
  readonly code: boolean;
  readonly state: CellState;
}

/** The strip left of a cell: its count, its run button, and the handle to drag it by. */
export function Gutter({ cellId, code, state }: GutterProps): ReactNode {
  return (
    <div className="nb-gutter" {...dragHandlers}>
      <GripVertical className="nb-grip" />
      {code ? <RunButton cellId={cellId} state={state} /> : <SectionToggle cellId={cellId} />}
    </div>
  );
}

function RunButton({ cellId, state }: Omit<GutterProps, 'code'>): ReactNode {
  const notebook = useNotebook();
  const count = useNotebookState(({ results }) => results.get(cellId)?.executionCount);
  const busy = state === 'running' || state === 'queued';
  const label = busy ? 'Interrupt' : 'Run cell';
  const Action = busy ? Square : Play;
  return (
    <button
      type="button"
      className="nb-run"
      aria-label={label}
      title={state === 'unrun' ? 'Run cell. It has not run in this kernel.' : label}
      onClick={() => (busy ? actOnKernel(notebook, 'interrupt') : runCells(notebook, [cellId]))}
    >
      <span className="nb-run-idle" data-count={busy || state === 'unrun' ? undefined : count}>
        {busy && (state === 'running' ? <LoaderCircle className="spin" /> : <Clock />)}
      </span>
      <Action className="nb-run-action" />
    </button>
  );
}
