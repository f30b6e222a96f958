import { type FormEvent, type ReactNode, useState } from 'react';
import { messageOf } from '../../../core/errors.ts';
import { Button, Dialog } from '../../../ui/controls/index.ts';
import { attempt } from '../../attempt.ts';
import { call } from '../../connection.ts';
import { useAnswer } from '../../panels/use-answer.ts';

/** Adds a Jupyter server, whose kernels the picker then lists, or removes one. */
export function ServersDialog({ onDone }: { onDone(): void }): ReactNode {
  const [connecting, setConnecting] = useState(false);
  const [problem, setProblem] = useState('');
  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    setConnecting(true);
    setProblem('');
    call('jupyter.add', { address: String(form.get('address')), token: String(form.get('token')) })
      .then(onDone, (error) => setProblem(messageOf(error)))
      .finally(() => setConnecting(false));
  };
  const actions = (
    <>
      <Button onClick={onDone}>Back</Button>
      <Button variant="primary" type="submit" form="nb-server" disabled={connecting}>
        {connecting ? 'Connecting…' : 'Connect'}
      </Button>
    </>
  );
  return (
    <Dialog
      title="Connect to a Jupyter server"
      description="Its kernels join the picker. Cells then run there, and notebooks stay here."
      actions={actions}
      onClose={onDone}
    >
      <form id="nb-server" className="nb-server-form" onSubmit={submit} autoComplete="off">
        <label>
          Address
          <input autoFocus required className="field" name="address" placeholder="http://localhost:8888" />
        </label>
        <label>
          Token, unless the address has it
          <input className="field" name="token" type="password" autoComplete="off" />
        </label>
      </form>
      <p className="form-problem" role="alert">
        {problem}
      </p>
      <AddedServers />
    </Dialog>
  );
}

function AddedServers(): ReactNode {
  const [removals, setRemovals] = useState(0);
  const urls = useAnswer('jupyter.servers', {}, removals).value;
  const remove = (url: string) => attempt('jupyter.remove', { url }).then(() => setRemovals((count) => count + 1));
  if (!urls?.length) return null;
  return (
    <ul className="nb-servers" aria-label="Added servers">
      {urls.map((url) => (
        <li key={url}>
          <span className="truncate">{url}</span>
          <Button small variant="quiet" aria-label={`Remove ${url}`} onClick={() => remove(url)}>
            Remove
          </Button>
        </li>
      ))}
    </ul>
  );
}
