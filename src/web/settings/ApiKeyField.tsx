import { type ReactNode, useState } from 'react';
import { Button, useSubmit } from '../../ui/controls/index.ts';
import { call } from '../connection.ts';

export function ApiKeyField({ onSaved }: { onSaved?(): void }): ReactNode {
  const [key, setKey] = useState('');
  const saved = (): void => {
    setKey('');
    onSaved?.();
  };
  const { submit, problem } = useSubmit(() => call('settings.setApiKey', { key: key.trim() }), saved);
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
      {problem}
    </form>
  );
}
