import type { ReactNode } from 'react';
import type { KernelChoice } from '../../../core/kernel.ts';
import { attempt } from '../../attempt.ts';
import { useAnswer } from '../../panels/use-answer.ts';
import { type Choice, Picker } from '../dialogs/Picker.tsx';
import { type OpenDialog, showDialog } from '../state/dialogs.ts';
import type { Notebook } from '../state/notebook.ts';
import { InstallDialog } from './InstallDialog.tsx';
import { ServersDialog } from './ServersDialog.tsx';
import './kernel.css';

/** The picker, or one of the two dialogs that it leads to. */
export function KernelDialog({ notebook, step }: OpenDialog & { kind: 'kernel' }): ReactNode {
  if (step === 'servers') return <ServersDialog onDone={() => showDialog({ kind: 'kernel', notebook })} />;
  return step ? <InstallDialog path={notebook.path} choice={step} /> : <KernelPicker notebook={notebook} />;
}

function remarkOn({ id, install, away }: KernelChoice, current: string | undefined): string | undefined {
  if (away) return 'Can’t be reached';
  if (install) return 'Needs ipykernel';
  return id === current ? 'In use' : undefined;
}

function KernelPicker({ notebook }: { readonly notebook: Notebook }): ReactNode {
  const { path, state } = notebook;
  const current = state.info?.kernel.id;
  const toChoice = (choice: KernelChoice): Choice => ({
    id: choice.id,
    text: choice.label,
    aside: [remarkOn(choice, current), choice.detail].filter(Boolean).join(' · '),
    pick: () => {
      if (choice.install) showDialog({ kind: 'kernel', notebook, step: choice });
      else void attempt('kernel.use', { path, kernelId: choice.id });
    },
  });
  const servers: Choice = {
    id: 'servers',
    text: 'Connect to a Jupyter server…',
    aside: 'Also JupyterHub and Kernel Gateway',
    pick: () => showDialog({ kind: 'kernel', notebook, step: 'servers' }),
  };
  const readyFirst = (a: KernelChoice, b: KernelChoice) => Number(Boolean(a.install)) - Number(Boolean(b.install));
  const { value, failure } = useAnswer('kernel.choices', { path }, 0);
  const choices = value?.toSorted(readyFirst).map(toChoice).concat(servers);
  return (
    <Picker
      title="Choose a kernel"
      choices={choices}
      failure={failure}
      initial={current}
      empty="No kernel was found."
    />
  );
}
