import { X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { createPortal } from 'react-dom';
import { create } from 'zustand';
import { Button } from '../../ui/controls/index.ts';
import { toast } from '../bridge.ts';
import { onEvent } from '../connection.ts';

interface Note {
  readonly text: string;
  readonly action?: { readonly label: string; run(): void };
}

const MOST_AT_ONCE = 3;
const SHOWN_MS = 9000;

const useNotes = create<readonly Note[]>(() => []);

function dismiss(text: string): void {
  useNotes.setState((notes) => notes.filter((note) => note.text !== text), true);
}

export function showToast(note: Note): void {
  dismiss(note.text);
  useNotes.setState((notes) => [...notes, note].slice(-MOST_AT_ONCE), true);
}

toast.on((text) => showToast({ text }));
onEvent('toast', showToast);

// Not Radix's toast, which takes Esc for itself while it shows. Esc belongs to the card.
export function Toasts(): ReactNode {
  // Beside the dialogs, so that it can lie over them. They hide all but `aria-live` from a screen reader.
  return createPortal(
    <div className="toasts" role="status" aria-live="polite">
      {useNotes().map((note) => (
        <Toast key={note.text} note={note} />
      ))}
    </div>,
    document.body,
  );
}

function Toast({ note }: { readonly note: Note }): ReactNode {
  const [held, setHeld] = useState(false);
  useEffect(() => {
    if (held) return;
    const timer = setInterval(() => document.hidden || dismiss(note.text), SHOWN_MS);
    return () => clearInterval(timer);
  }, [note, held]);

  const act = (): void => {
    note.action?.run();
    dismiss(note.text);
  };
  return (
    <div className="toast" onPointerEnter={() => setHeld(true)} onPointerLeave={() => setHeld(false)}>
      <p>{note.text}</p>
      {note.action && (
        <Button small onClick={act}>
          {note.action.label}
        </Button>
      )}
      <Button
        small
        variant="quiet"
        className="button-icon"
        icon={X}
        aria-label="Dismiss"
        onClick={() => dismiss(note.text)}
      />
    </div>
  );
}
