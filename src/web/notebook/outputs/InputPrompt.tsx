import { type FormEvent, type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { attempt } from '../../attempt.ts';
import { useNotebook } from '../state/notebook.ts';
import { refocus } from '../state/selection.ts';
import { isTyping } from '../state/typing.ts';

interface InputPromptProps {
  readonly prompt: string;
  readonly password: boolean;
  /** Takes the keyboard when the field goes. Otherwise the notebook does. */
  onGone?(): void;
}

/** What the running cell's `input()` waits for. */
export function InputPrompt({ prompt, password, onGone }: InputPromptProps): ReactNode {
  const notebook = useNotebook();
  const field = useRef<HTMLInputElement>(null);

  useEffect(() => {
    // Not from a field elsewhere, or from the middle of a word: what was meant for there would go to the kernel.
    const holder = document.activeElement;
    const free = !holder?.matches('input, textarea') && !holder?.closest('[role=dialog], [role=menu], .card');
    if (free && !isTyping()) field.current?.focus();
  }, []);

  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    void attempt('kernel.input', { path: notebook.path, text: field.current?.value ?? '' });
    event.currentTarget.reset();
  };
  const giveBack = useEffectEvent(() => (onGone ? onGone() : refocus(notebook)));
  // The field goes once it is answered, and the keyboard must not go with it.
  useLayoutEffect(() => {
    const input = field.current;
    return () => {
      if (document.activeElement === input) giveBack();
    };
  }, []);

  return (
    <form className="nb-input" onSubmit={submit}>
      <label className="row">
        <span className="nb-text">{prompt || 'Input'}</span>
        <input ref={field} className="field" type={password ? 'password' : 'text'} autoComplete="off" />
      </label>
    </form>
  );
}
