import type { ReactNode } from 'react';
import { Confirm, Naming } from '../../../ui/controls/index.ts';
import { call } from '../../connection.ts';
import { nameOf } from '../../files/paths.ts';
import { restartKernel } from '../actions/running.ts';
import { KernelDialog } from '../kernel/KernelDialog.tsx';
import { closeDialog, useDialog } from '../state/dialogs.ts';
import { dropTab } from '../state/tabs.ts';
import { RunQuestion } from '../waiting/RunQuestion.tsx';
import { LinksPicker, NotebookPicker, OutlinePicker } from './pickers.tsx';
import { TagsDialog } from './TagsDialog.tsx';
import './dialogs.css';

export function Dialogs(): ReactNode {
  const dialog = useDialog((state) => state.dialog);
  switch (dialog?.kind) {
    case undefined:
      return null;
    case 'open':
      return <NotebookPicker />;
    case 'outline':
      return <OutlinePicker {...dialog} />;
    case 'kernel':
      return <KernelDialog {...dialog} />;
    case 'links':
      return <LinksPicker {...dialog} />;
    case 'tags':
      return <TagsDialog {...dialog} />;
    case 'run':
      return <RunQuestion key={dialog.prompt.token} {...dialog} />;
    case 'rename':
      return (
        <Naming
          title="Rename notebook"
          label="Path in the folder"
          verb="Rename"
          initial={dialog.path}
          act={(to) => call('files.rename', { path: dialog.path, to })}
          onClose={closeDialog}
        />
      );
    case 'delete':
      return (
        <Confirm
          title={`Delete ${nameOf(dialog.path)}?`}
          description="It goes to the trash, from where Files can restore it. Its kernel is shut down."
          label="Delete"
          danger
          act={() => import('../../files/operations.ts').then(({ moveToTrash }) => moveToTrash([dialog.path]))}
          onClose={closeDialog}
        />
      );
    case 'discard':
      return (
        <Confirm
          title={`Close ${nameOf(dialog.notebook.path)}?`}
          description="It has typing that could not be saved, which will be lost."
          label="Close without saving"
          danger
          act={() => dropTab(dialog.notebook)}
          onClose={closeDialog}
        />
      );
    case 'restart':
      return (
        <Confirm
          title={dialog.runAll ? 'Restart the kernel and run all cells?' : 'Restart the kernel?'}
          description="All variables are lost."
          label={dialog.runAll ? 'Restart and run all' : 'Restart'}
          act={() => restartKernel(dialog.notebook, dialog.runAll)}
          onClose={closeDialog}
        />
      );
  }
}
