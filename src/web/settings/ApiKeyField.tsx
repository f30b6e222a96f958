import { type FormEvent, type ReactNode, useState } from 'react';
import { messageOf } from '../../core/errors.ts';
import { Button } from '../../ui/controls/index.ts';
import { call } from '../connection.ts';

export function ApiKeyField({ onSaved }: { onSaved?(): void }): ReactNode {
  const [key, setKey] = useState('');
  const [problem, setProblem] = useState('');
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    setProblem('');
    const saved = (): void => {
      setKey('');
      onSaved?.();
    };
    call('settings.setApiKey', { key: key.trim() }).then(saved, (error) => setProblem(messageOf(error)));
  };
  return (
    <form onSubmit={submit}>
      <div className="inline-form">
        <input
          className="field"
          type="password"
          aria-label="API key"
          placeholder="sk-ant-…"
          autoComplete="off"
          value={key}
          onChange={(event) => setKey(event.target.value)}
        />
        <Button type="submit" disabled={!key.trim()}>
          Save key
        </Button>
      </div>
      <div className="form-problem" role="alert">
        {problem}
      </div>
    </form>
  );
}
