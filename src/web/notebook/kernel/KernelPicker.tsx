import type { ReactNode } from 'react';
import type { KernelChoice } from '../../../core/kernel.ts';
import { attempt } from '../../attempt.ts';
import { showDialog } from '../../dialog.ts';
import { useAnswer } from '../../panels/use-answer.ts';
import { type Choice, Picker } from '../dialogs/Picker.tsx';
import type { Notebook } from '../state/notebook.ts';
import './kernel.css';

function remarkOn({ id, install, away }: KernelChoice, current: string | undefined): string | undefined {
  if (away) return 'Can’t be reached';
  if (install) return 'Needs ipykernel';
  return id === current ? 'In use' : undefined;
}

export function KernelPicker({ notebook }: { readonly notebook: Notebook }): ReactNode {
  const { path, state } = notebook;
  const current = state.info?.kernel.id;
  const toChoice = (choice: KernelChoice): Choice => ({
    id: choice.id,
    text: choice.label,
    aside: [remarkOn(choice, current), choice.detail].filter(Boolean).join(' · '),
    pick: () => {
      if (choice.install) showDialog('InstallDialog', { path, choice });
      else void attempt('kernel.use', { path, kernelId: choice.id });
    },
  });
  const servers: Choice = {
    id: 'servers',
    text: 'Connect to a Jupyter server…',
    aside: 'Also JupyterHub and Kernel Gateway',
    pick: () => showDialog('ServersDialog', { notebook }),
  };
  const readyFirst = (a: KernelChoice, b: KernelChoice) => Number(Boolean(a.install)) - Number(Boolean(b.install));
  const { value, failure } = useAnswer('kernel.choices', { path });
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
