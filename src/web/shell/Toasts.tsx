import { X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { createPortal } from 'react-dom';
import { Button, IconButton } from '../../ui/controls/index.ts';
import { onEvent } from '../connection.ts';
import type { ToastNote } from '../toasts.ts';
import { dismissToast, toast, useToasts } from '../toasts.ts';

const SHOWN_MS = 9000;

onEvent('toast', ({ text }) => toast(text));

// Not Radix's toast, which takes Esc for itself while it shows. Esc belongs to the card.
export function Toasts(): ReactNode {
  // Beside the dialogs, so that it can lie over them. They hide all but `aria-live` from a screen reader.
  return createPortal(
    <div className="toasts" role="status" aria-live="polite">
      {useToasts().map((note) => (
        <Toast key={note.text} note={note} />
      ))}
    </div>,
    document.body,
  );
}

function Toast({ note }: { readonly note: ToastNote }): ReactNode {
  const [held, setHeld] = useState(false);
  useEffect(() => {
    if (held) return;
    const timer = setInterval(() => document.hidden || dismissToast(note.text), SHOWN_MS);
    return () => clearInterval(timer);
  }, [note, held]);

  const act = (): void => {
    note.action?.run();
    dismissToast(note.text);
  };
  return (
    <div className="toast row" onPointerEnter={() => setHeld(true)} onPointerLeave={() => setHeld(false)}>
      <p>{note.text}</p>
      {note.action && (
        <Button small onClick={act}>
          {note.action.label}
        </Button>
      )}
      <IconButton small bare icon={X} label="Dismiss" onClick={() => dismissToast(note.text)} />
    </div>
  );
}
