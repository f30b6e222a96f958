import { ChevronsRight, Ellipsis, RotateCcw, Search, Square } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import { ACCESS_NAMES } from '../../../core/notebook/access.ts';
import { AccessIcon } from '../../../ui/card/index.ts';
import { Button, IconButton, MenuSeparator, Submenu } from '../../../ui/controls/index.ts';
import { onDemand } from '../../../ui/lazy-module.tsx';
import {
  AccessChoices,
  CommandButton,
  CommandCheck,
  CommandItem,
  CommandItems,
  CommandMenu,
} from '../commands/controls.tsx';
import { COMMANDS } from '../commands/table.ts';
import { KernelButton, KernelNotice } from '../kernel/KernelStatus.tsx';
import { useNotebook, useNotebookState } from '../state/notebook.ts';
import { useEditorPreferences } from '../state/preferences.ts';
import { Progress } from './Progress.tsx';
import './header.css';

/** A click here leaves the keyboard in its cell, where the next Return would otherwise press the button again. */
const keepKeyboard = (event: MouseEvent): void => event.preventDefault();

const FileNotices = onDemand(async () => (await import('../file/FileNotices.tsx')).FileNotices);

export function Header(): ReactNode {
  const notebook = useNotebook();
  const working = useNotebookState(({ info }) => info?.kernel.status === 'busy' || info?.kernel.status === 'starting');
  const hasFileTrouble = useNotebookState(({ info, failure }) =>
    Boolean(failure || info?.problem || info?.missing || info?.oldFormat),
  );
  return (
    <>
      <div className="nb-header row" role="toolbar" aria-label="Notebook actions" onMouseDown={keepKeyboard}>
        <Button small variant="quiet" icon={ChevronsRight} onClick={() => COMMANDS['run-all'].run(notebook)}>
          <span className="nb-spare">Run all</span>
        </Button>
        <CommandButton small id="interrupt" icon={Square} disabled={!working} />
        <CommandButton small id="restart" icon={RotateCcw} />
        <Progress />
        <SavedState />
        <AccessButton />
        <KernelButton />
        <CommandButton small id="find" icon={Search} />
        <CommandMenu trigger={<IconButton small icon={Ellipsis} label="Notebook menu" />}>
          <NotebookMenuItems />
        </CommandMenu>
      </div>
      {hasFileTrouble && <FileNotices />}
      <KernelNotice />
    </>
  );
}

function SavedState(): ReactNode {
  const text = useNotebookState(({ info, unsent }) => {
    if (unsent || info?.missing || ((info?.problem || info?.oldFormat) && info.dirty)) return 'Not saved';
    return info?.dirty ? 'Saving…' : 'Saved';
  });
  return (
    <span className="nb-saved small-print" data-failing={text === 'Not saved'}>
      {text}
    </span>
  );
}

function AccessButton(): ReactNode {
  const level = useNotebookState(({ info }) => info?.access ?? 'write');
  if (level === 'write') return null;
  const trigger = (
    <Button small variant="quiet" className="nb-notebook-access" aria-label={ACCESS_NAMES[level]}>
      <AccessIcon level={level} />
      <span className="nb-spare">{ACCESS_NAMES[level]}</span>
    </Button>
  );
  return (
    <CommandMenu trigger={trigger}>
      <AccessChoices of="notebook" level={level} />
    </CommandMenu>
  );
}

function NotebookMenuItems(): ReactNode {
  const access = useNotebookState(({ info }) => info?.access ?? 'write');
  const rerun = useNotebookState(({ info }) => info?.rerunDependents ?? true);
  const { lineNumbers, wrapLines } = useEditorPreferences();
  return (
    <>
      <CommandCheck id="toggle-rerun" checked={rerun} description="When off, they are only marked stale" />
      <CommandCheck id="line-numbers" checked={lineNumbers} />
      <CommandCheck id="wrap-lines" checked={wrapLines} />
      <MenuSeparator />
      <CommandItems ids={['scratch', 'run-stale', 'restart-and-run', 'change-kernel', 'shutdown']} />
      <MenuSeparator />
      <CommandItems ids={['replace', 'clear-outputs', 'undo', 'redo']} />
      <MenuSeparator />
      <Submenu label="Agents’ access">
        <AccessChoices of="notebook" level={access} />
      </Submenu>
      <CommandItem id="view-beside" />
      <Submenu label="Export">
        <CommandItem id="export-html" label="As HTML" />
        <CommandItem id="export-without-code" label="Without code" />
        <CommandItem id="export-script" label="As a script" />
      </Submenu>
      <CommandItem id="rename" />
      <CommandItem id="delete-notebook" danger />
    </>
  );
}
