import type { FormEvent, ReactNode } from 'react';
import { useState } from 'react';
import { messageOf } from '../../core/errors.ts';

interface Submitting {
  submit(event: FormEvent<HTMLFormElement>): void;
  readonly busy: boolean;
  /** The line that says why the last try failed. */
  readonly problem: ReactNode;
}

export function useSubmit(act: (form: FormData) => unknown, onDone: () => void): Submitting {
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState('');
  const submit: Submitting['submit'] = (event) => {
    event.preventDefault();
    setBusy(true);
    setFailure('');
    Promise.resolve(act(new FormData(event.currentTarget)))
      .then(onDone, (error) => setFailure(messageOf(error)))
      .finally(() => setBusy(false));
  };
  const problem = (
    <p className="form-problem" role="alert">
      {failure}
    </p>
  );
  return { submit, busy, problem };
}
