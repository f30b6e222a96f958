import type { ComponentProps, ReactNode } from 'react';
import { useId, useState } from 'react';
import { Button } from './Button.tsx';
import { Dialog } from './Dialog.tsx';
import { useSubmit } from './submit.tsx';

const EXTENSION = /(?<=[^/])\.[^./]*$/;

interface FieldDialogProps extends Pick<ComponentProps<typeof Dialog>, 'title' | 'description' | 'onClose'> {
  readonly label?: string;
  readonly placeholder?: string;
  readonly verb: string;
  readonly initial: string;
  /** What starts selected: all of it, or of a path the file's name without its extension. */
  readonly selects?: 'all' | 'name';
  /** By default, any text but an empty one. */
  accepts?(text: string): boolean;
  /** A failure shows under the field, and the dialog stays. */
  act(text: string): unknown;
  /** Other ways to fill in the field. */
  below?(text: string, setText: (text: string) => void): ReactNode;
}

/** Asks for one line of text. */
export function FieldDialog(props: FieldDialogProps): ReactNode {
  const { label = 'Name', placeholder, verb, initial, selects, accepts = Boolean, act, below, ...dialog } = props;
  const [text, setText] = useState(initial);
  const { submit, problem } = useSubmit(() => act(text.trim()), dialog.onClose);
  const form = useId();
  const actions = (
    <>
      <Button onClick={dialog.onClose}>Cancel</Button>
      <Button variant="primary" type="submit" form={form} disabled={!accepts(text.trim())}>
        {verb}
      </Button>
    </>
  );
  const [from, to] =
    selects === 'all' ? [0, text.length] : [text.lastIndexOf('/') + 1, text.replace(EXTENSION, '').length];
  return (
    <Dialog {...dialog} actions={actions}>
      <form id={form} onSubmit={submit}>
        <input
          autoFocus
          className="field"
          aria-label={label}
          placeholder={placeholder}
          spellCheck={false}
          value={text}
          onChange={({ target }) => setText(target.value)}
          onFocus={({ target }) => selects && target.setSelectionRange(from, to)}
        />
        {below?.(text.trim(), setText)}
        {problem}
      </form>
    </Dialog>
  );
}
