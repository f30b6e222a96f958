import { type FormEvent, type ReactNode, useId, useState } from 'react';
import { messageOf } from '../../core/errors.ts';
import { Button } from './Button.tsx';
import { Dialog } from './Dialog.tsx';

interface NamingProps {
  readonly title: string;
  readonly label?: string;
  readonly verb: string;
  readonly initial: string;
  /** All of it starts selected. Of a path, that is only the file's name, without its extension. */
  readonly selectAll?: boolean;
  /** A failure shows under the field, and the dialog stays. */
  act(name: string): Promise<unknown>;
  onClose(): void;
}

export function Naming({ title, label = 'Name', verb, initial, selectAll, act, onClose }: NamingProps): ReactNode {
  const [name, setName] = useState(initial);
  const [problem, setProblem] = useState('');
  const form = useId();
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    act(name.trim()).then(onClose, (error) => setProblem(messageOf(error)));
  };
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" type="submit" form={form} disabled={name.trim() === ''}>
        {verb}
      </Button>
    </>
  );
  return (
    <Dialog title={title} actions={actions} onClose={onClose}>
      <form id={form} onSubmit={submit}>
        <input
          autoFocus
          className="field"
          aria-label={label}
          spellCheck={false}
          value={name}
          onChange={({ target }) => setName(target.value)}
          onFocus={({ target }) =>
            selectAll
              ? target.select()
              : target.setSelectionRange(name.lastIndexOf('/') + 1, name.replace(/(?<=[^/])\.[^./]*$/, '').length)
          }
        />
        <p className="form-problem" role="alert">
          {problem}
        </p>
      </form>
    </Dialog>
  );
}
