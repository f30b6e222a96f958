import type { ReactNode } from 'react';
import { parentOf } from '../../../core/paths.ts';
import type { CellLink } from '../../../core/running/types.ts';
import { fileRows } from '../../../ui/card/cell-wording.ts';
import { describeAge } from '../../../ui/duration.ts';
import { MathText } from '../../../ui/markdown/MathText.tsx';
import { nameOf } from '../../files/paths.ts';
import { useAnswer } from '../../panels/use-answer.ts';
import { toast } from '../../toasts.ts';
import { createNotebook } from '../actions/files.ts';
import { goToHeading } from '../actions/links.ts';
import { openerOf } from '../actions/read-files.ts';
import { indexIn } from '../state/contents.ts';
import { headingAt, headingsOf } from '../state/headings.ts';
import type { Notebook } from '../state/notebook.ts';
import { preambleOf } from '../state/preamble.ts';
import { selectCell } from '../state/selection.ts';
import { enterTab } from '../state/tabs.ts';
import { type Choice, Picker } from './Picker.tsx';

interface About {
  readonly notebook: Notebook;
}

export function NotebookPicker(): ReactNode {
  const { value, failure } = useAnswer('files.notebooks', {});
  const choices = value?.entries.map(({ path, modified }) => ({
    id: path,
    text: path,
    aside: describeAge(modified),
    pick: () => enterTab(path),
  }));
  const create = (search: string): Choice | undefined => {
    const path = search.endsWith('.ipynb') ? search : `${search}.ipynb`;
    if (!search || choices?.some(({ id }) => id === path)) return undefined;
    return { id: 'create', text: `Create ${path}`, pick: () => createNotebook(parentOf(path), nameOf(path)) };
  };
  return (
    <Picker
      title="Open or create a notebook"
      choices={choices}
      empty="Type a name to create the first notebook."
      failure={failure}
      fromSearch={create}
    />
  );
}

export function OutlinePicker({ notebook }: About): ReactNode {
  const { order } = notebook.state;
  const headings = headingsOf(notebook.state);
  const top = Math.min(...headings.map(({ level }) => level));
  const current = headingAt(notebook.state, indexIn(order, notebook.place?.row) + 1);
  const choices = headings.map(({ cellId, level, text }, index) => ({
    id: String(index),
    text,
    label: <MathText text={text} preamble={preambleOf(notebook.state)} />,
    indent: level - top,
    pick: () => goToHeading(notebook, cellId),
  }));
  return (
    <Picker
      title="Go to a heading"
      choices={choices}
      initial={String(Math.max(0, current))}
      empty="This notebook has no headings."
    />
  );
}

export function LinksPicker({ notebook }: About): ReactNode {
  const cellId = notebook.state.active ?? '';
  const { value: links, failure } = useAnswer('notebook.links', { path: notebook.path, cellId });
  const choice =
    (relation: string) =>
    ({ cellId, name, via }: CellLink): Choice => ({
      id: relation + cellId,
      text: `${relation} ${name}`,
      aside: via.join(', '),
      pick: () => selectCell(notebook, cellId),
    });
  const fileChoice = ({ file, text }: { file: string; text: string }): Choice => ({
    id: text,
    text,
    pick: openerOf(notebook.path, file) ?? (() => toast(`${file} is outside the folder.`)),
  });
  const choices = links && [
    ...links.dependsOn.map(choice('Depends on')),
    ...links.dependents.map(choice('Used by')),
    ...fileRows(links.files).map(fileChoice),
  ];
  return (
    <Picker
      title="Go to a linked cell or file"
      choices={choices}
      failure={failure}
      empty="No cell or file is linked to this one."
    />
  );
}
