import type { ReactNode } from 'react';
import { Button, Dialog, useSubmit } from '../../../ui/controls/index.ts';
import { attempt } from '../../attempt.ts';
import { call } from '../../connection.ts';
import { showDialog } from '../../dialog.ts';
import { useAnswer } from '../../panels/use-answer.ts';
import type { Notebook } from '../state/notebook.ts';

/** Adds a Jupyter server, whose kernels the picker then lists, or removes one. */
export function ServersDialog({ notebook }: { readonly notebook: Notebook }): ReactNode {
  const onDone = (): void => showDialog('KernelPicker', { notebook });
  const add = (form: FormData) =>
    call('jupyter.add', { address: String(form.get('address')), token: String(form.get('token')) });
  const { submit, busy: connecting, problem } = useSubmit(add, onDone);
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
      {problem}
      <AddedServers />
    </Dialog>
  );
}

function AddedServers(): ReactNode {
  const { value: urls, askAgain } = useAnswer('jupyter.servers', {});
  const remove = (url: string) => attempt('jupyter.remove', { url }).then(askAgain);
  if (!urls?.length) return null;
  return (
    <ul className="nb-servers" aria-label="Added servers">
      {urls.map((url) => (
        <li key={url} className="row">
          <span className="truncate">{url}</span>
          <Button small variant="quiet" aria-label={`Remove ${url}`} onClick={() => remove(url)}>
            Remove
          </Button>
        </li>
      ))}
    </ul>
  );
}
